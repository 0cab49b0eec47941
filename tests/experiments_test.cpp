// Experiments, exploration, calibration and reports.
#include "cerca/experiments.h"

#include <set>

#include "cerca/calibration.h"
#include "cerca/files.h"
#include "cerca/report.h"
#include "geo/cells.h"
#include "logged.h"
#include "studies/studies.h"

namespace cerca::test {
namespace {

class Experiments : public Logged {
 protected:
  // Under the treatment the farthest plumber, who alone is rated, comes first.
  void start(Experiment::Kind kind) {
    engine.write(Patch{{.id = "p29", .stars = Stars{0, 0, 0, 0, 2}}});
    start_experiment(engine, {.name = "e",
                              .kind = kind,
                              .variants = {{{"control", "{}"}, {"treatment", std::string(kTreatment)}}}});
  }

  // Each user contacts that plumber on seeing it.
  void serve(int users, int limit) {
    for (int user = 0; user < users; ++user) {
      const SearchResponse page =
          engine.search({.near = kUser, .limit = limit, .user_id = fmt::format("u{}", user)});
      if (std::ranges::contains(ids_of(page), "p29")) record({contact, "p29", page.search_id});
    }
  }

  static constexpr std::string_view kTreatment =
      R"({"reputation":{"estimator":"bayes"},"weights":{"relevance":{"distance":0.01,"reputation":0.54}}})";
};

TEST_F(Experiments, ASplitIsStableAndItsWinnerCanBeAdopted) {
  start(Experiment::Kind::split);
  const auto firsts = [&] {
    Ids ids;
    for (int user = 0; user < 20; ++user)
      ids.append_range(found({.near = kUser, .limit = 1, .user_id = fmt::format("u{}", user)}));
    return ids;
  };
  const Ids before = firsts();
  EXPECT_EQ(std::set(before.begin(), before.end()), (std::set<std::string>{"p00", "p29"}));
  for (int user = 0; user < 20; ++user)
    EXPECT_EQ(engine.diagnose(before[user], {.near = kUser, .user_id = fmt::format("u{}", user)}).rank, 1U);
  open();
  EXPECT_EQ(firsts(), before);
  EXPECT_EQ(found({.near = kUser, .limit = 1}), Ids{"p00"});
  EXPECT_REFUSED(adopt_variant(engine, "e", ""), "no winner yet");
  EXPECT_REFUSED(start(Experiment::Kind::split), "one runs at a time");
  EXPECT_REFUSED(configure(R"({"weights": {"relevance": {"distance": 0.2, "activity": 0.3}}})"),
                 "running experiment");

  serve(300, 1);
  const ExperimentResult result = evaluate_experiment(engine, "e");
  EXPECT_EQ(result.users[0] + result.users[1], 300U);
  EXPECT_EQ(result.measures[1].means[0], 0);
  EXPECT_EQ(result.verdict, "treatment");
  EXPECT_EQ(result.warnings, Ids{});
  EXPECT_EQ(adopt_variant(engine, "e", ""), "treatment");
  EXPECT_EQ(found({.near = kUser, .limit = 1}), Ids{"p29"});
}

TEST_F(Experiments, InterleavingCreditsWhoPlacedTheResultAndPagesWithoutRepeats) {
  start(Experiment::Kind::interleave);
  serve(200, 2);
  const ExperimentResult result = evaluate_experiment(engine, "e");
  EXPECT_EQ(result.measures[1].means, (std::array{0.0, 1.0}));
  EXPECT_EQ(result.verdict, "treatment");

  std::set<std::string> firsts;
  for (int user = 0; user < 20; ++user) {
    Ids shown;
    for (SearchRequest request{.near = kUser, .limit = 7, .user_id = std::to_string(user)};
         shown.empty() || !request.cursor.empty();) {
      const SearchResponse page = engine.search(request);
      shown.append_range(ids_of(page));
      request.cursor = page.next_cursor;
    }
    firsts.insert(shown[0]);
    EXPECT_EQ(shown.size(), 30U);
    EXPECT_EQ(std::set(shown.begin(), shown.end()).size(), 30U);
  }
  EXPECT_EQ(firsts.size(), 2U);
}

TEST_F(Experiments, AVariantCannotLoosenPrivacyOrNameAMissingModel) {
  for (const auto& [patch, cause] : {std::pair{R"({"privacy": {"places": "exact"}})", "same for everyone"},
                                     {R"({"learning": {"model": 9}})", "no model 9"}}) {
    EXPECT_REFUSED(start_experiment(engine, {.name = "e", .variants = {{{"a", "{}"}, {"b", patch}}}}), cause);
  }
}

TEST_F(Experiments, ALopsidedSplitIsPointedOut) {
  start(Experiment::Kind::split);
  serve(200, 1);
  Ids treated;
  SearchHistory(engine).for_each([&](const LabeledSearch& served) {
    if (served.impression.variant == 1 && treated.size() < 70) treated.push_back(served.request.user_id);
  });
  for (const std::string& user : treated) engine.erase_user(user);
  EXPECT_TRUE(evaluate_experiment(engine, "e").warnings.at(0).contains("lopsided"));
}

TEST(Verdicts, SurvivePeekingAndStillFindARealDifference) {
  EXPECT_LE(studies::share_decided(100, 5000, {0.35, 0.35}, false), 0.05);
  EXPECT_LE(studies::share_decided(100, 3000, {0.35, 0.35}, true), 0.05);
  EXPECT_GE(studies::share_decided(100, 2500, {0.35, 0.45}, false), 0.95);
}

TEST_F(Experiments, TheExplorationSlotRotatesNewcomersAndKeepsPagingWhole) {
  for (int i = 0; i < 20; ++i)
    engine.write(Patch{{.id = fmt::format("p{:02}", i), .stars = Stars{0, 0, 0, 0, 9}}});
  configure(R"({"exploration": {"position": 3}})");
  std::set<std::string> explored;
  for (int i = 0; i < 40; ++i) {
    advance(1s);

    const SearchResponse first = engine.search({.near = kUser, .limit = 5});
    ASSERT_TRUE(first.results[2].explored);
    ASSERT_EQ(first.results[2].rating_count, 0);
    explored.insert(first.results[2].id);
    Ids shown = ids_of(first);
    shown.append_range(found({.near = kUser, .limit = 99, .cursor = first.next_cursor}));
    ASSERT_EQ(shown[5], "p04");
    ASSERT_EQ(std::set(shown.begin(), shown.end()).size(), shown.size());
    ASSERT_EQ(shown.size(), 30U);
  }
  EXPECT_GT(explored.size(), 4U);
  int marked = 0;
  SearchHistory(engine).for_each(
      [&](const LabeledSearch& served) { marked += served.impression.shown[2].explored ? 1 : 0; });
  EXPECT_EQ(marked, 40);
}

TEST(Calibration, IntervalsCoverWhatWasPlanted) {
  EXPECT_GE(studies::affinity_coverage(10).covered, 8);
  for (const studies::Coverage& coverage : studies::star_value_coverage(10)) EXPECT_GE(coverage.covered, 8);
  const studies::Coverage half_life = studies::half_life_coverage(1);
  EXPECT_EQ(half_life.covered, 1);
  EXPECT_LT(half_life.mean_width, 1.5);
}

TEST_F(Experiments, CalibrationSaysWhatIsMissingAndProposesFromImportedHires) {
  const Calibration empty = calibrate(engine);
  EXPECT_EQ(empty.patch, "{}");
  EXPECT_TRUE(empty.half_life.missing.starts_with("at least 10000 more searches"));

  // Of each ten who gave s stars, 2·(s − 1) come back; and plumbing goes with gas.
  std::string file = "Cliente;Proveedor;Fecha;Estrellas;Oficio\n";
  for (int user = 0; user < 2500; ++user) {
    const int stars = user / 500 + 1;
    const char* trade = user % 3 == 0 ? "plomería" : user % 3 == 1 ? "aseo" : "pintura";
    file += fmt::format("u{0};a;03/02/2026;{1};{2}\nu{0};{3};25/03/2026;;{2}\n", user, stars, trade,
                        user % 10 < 2 * (stars - 1) ? "a" : "b");
    file += fmt::format("u{};c;01/04/2026;;{}\n", user,
                        user % 3 == 0 || user % 7 == 0 ? "gas" : fmt::format("otro{}", user % 4));
  }
  EXPECT_REFUSED(files::import_hires(engine, file + "u;a;ayer;;x\n"), "row 7502: column \"Fecha\"");
  for (int i = 0; i < 2; ++i) EXPECT_EQ(files::import_hires(engine, file), 7500U);
  configure(R"({"affinities": [{"categories": ["Techos", "drywall"], "value": 0.1}]})");
  const Calibration calibration = calibrate(engine);
  EXPECT_EQ(calibration.star_values.occasions, 2500U);
  EXPECT_TRUE(calibration.patch.contains("[0,0.25,0.50,0.75,1]") && calibration.patch.contains("Techos"))
      << calibration.patch;
  EXPECT_EQ(calibration.affinities.pairs.at(0).categories, (std::array<std::string, 2>{"plomería", "gas"}));
  configure(calibration.patch);
}

TEST_F(Experiments, TheReportShowsTheFunnelDemandAndInflatedClicks) {
  for (int i = 0; i < 9; ++i) search_as("passer-by");
  record({hire, "p01", search_as("ana")});
  engine.search({.near = kUser, .text = "Mariachis"});
  engine.search({.near = north_of(kUser, 30), .category = "plomería"});
  Report report = make_report(engine, {.provider_id = "p01"});
  EXPECT_EQ(report.days.back().searches.reached, (std::array<std::size_t, 4>{12, 1, 1, 1}));
  EXPECT_NEAR(report.total.ndcg.mean(), 1 / std::log2(3), 1e-12);
  EXPECT_EQ(report.unmatched_words.at(0).words, "mariachis");
  EXPECT_EQ(report.unmet_demand.at(0).cell, geo::cell_at(north_of(kUser, 30), 7));
  EXPECT_NEAR(report.exposure.gini, 0.9, 1e-12);
  EXPECT_EQ(report.exposure.top_tenth_share, 1);
  EXPECT_EQ(report.provider_weeks->at(0).position.mean(), 2);

  for (int i = 0; i < 300; ++i) engine.search({.near = north_of(kUser, 2)});
  for (int i = 0; i < 30; ++i) record({click, "p02", search_as("the plumber")});
  configure(R"({"radius_km": 4})");
  report = make_report(engine, {});
  ASSERT_EQ(report.suspects.size(), 1U);
  EXPECT_EQ(std::pair(report.suspects[0].provider_id, report.suspects[0].users),
            std::pair(std::string("p02"), 1UZ));
  EXPECT_EQ(report.changes.at(0).what, R"(configuration 1: {"radius_km":4})");
}

}  // namespace
}  // namespace cerca::test
