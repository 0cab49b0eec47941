// What a report counts, and what it proposes.
#include "cerca/report.h"

#include "logged.h"

namespace cerca::test {
namespace {

using std::chrono::days;
using Reached = std::array<std::size_t, 4>;

class Reports : public Logged {
 protected:
  Reached funnel() { return make_report(engine, {}).total.searches.reached; }

  void miss_and_choose(const std::string& user, const std::string& words, const std::string& category,
                       std::chrono::minutes pause = 1min, bool is_vouched = true) {
    engine.search({.near = kUser, .text = words, .user_id = user, .is_vouched = is_vouched});
    advance(pause);
    const SearchResponse page =
        engine.search({.near = kUser, .category = category, .user_id = user, .is_vouched = is_vouched});
    record({click, page.results.at(0).id, page.search_id});
  }
};

TEST_F(Reports, ASearchCountsOnceHoweverManyPagesItHad) {
  start_experiment(engine, {.name = "same", .variants = {{{"control", "{}"}, {"other", "{}"}}}});
  for (const char* user : {"ana", "ana", "luis"}) {
    SearchRequest request{.near = kUser, .limit = 4, .user_id = user};
    for (const Event::Type type : {click, contact, click}) {
      const SearchResponse page = engine.search(request);
      record({type, page.results[0].id, page.search_id});
      request.cursor = page.next_cursor;
    }
  }
  EXPECT_EQ(funnel(), (Reached{3, 3, 3, 0}));
  const ExperimentResult result = evaluate_experiment(engine, "same");
  EXPECT_EQ(result.searches[0] + result.searches[1], 3U);
  EXPECT_EQ(std::ranges::max(result.measures[kContact - 1].means), 1);
}

TEST_F(Reports, AHireCountsOnceHoweverItWasReported) {
  for (const char* user : {"named", "unnamed"}) {
    const std::string search_id = search_as(user);
    record(user == std::string("named") ? Event{hire, "p01", search_id} : Event{hire, "p01", "", user});
    advance(1h);
    search_as(user);
    record({hire, "p01", "", user});
    advance(days(3));
    search_as(user);
    engine.write(Rating{user, "p01", 5, "", user});
  }
  EXPECT_EQ(funnel(), (Reached{6, 2, 2, 2}));
  advance(days(7));
  search_as("named");
  record({hire, "p01", "", "named"});
  EXPECT_EQ(funnel(), (Reached{7, 3, 3, 3}));
}

TEST_F(Reports, DaysWithNoSearchesAreListed) {
  search_as("ana");
  advance(days(2));
  search_as("ana");
  advance(days(1));
  std::vector<std::size_t> searches;
  for (const Day& day : make_report(engine, {.days = 4}).days) searches.push_back(day.searches.reached[0]);
  EXPECT_EQ(searches, (std::vector<std::size_t>{0, 1, 0, 1, 0}));
}

TEST_F(Reports, ASynonymIsProposedOnlyWhereSeveralVouchedUsersAgree) {
  put({.id = "gas", .place = kUser, .listings = {{"gas"}}});
  for (const char* user : {"ana", "luis", "eva"}) {
    miss_and_choose(user, "Gásfiter", "plomería");
    miss_and_choose("same", "insistente", "plomería");
    miss_and_choose(user, "falsificado", "plomería", 1min, false);
    miss_and_choose(user, "olvidado", "plomería", 60min);
    miss_and_choose(user, "dividido", "plomería");
    miss_and_choose(std::string(user) + "2", "dividido", "gas");
  }
  miss_and_choose("juan", "gasfiter", "gas");
  const std::vector<ProposedSynonym> proposed = make_report(engine, {}).proposed_synonyms;
  ASSERT_EQ(proposed.size(), 1U);
  const auto& [words, category, subcategory, users] = proposed[0];
  EXPECT_EQ(fmt::format("{} {}/{} {}", words, category, subcategory, users), "Gásfiter plomería/destapes 3");
  EXPECT_REFUSED(add_synonym(engine, " ¿? ", category), "words");
  EXPECT_REFUSED(add_synonym(engine, words, "plomeira"), "plomería");
}

TEST_F(Reports, TheHoldoutKeepsItsUsersOnTheFormulaAndOutOfExperiments) {
  const Forest farther_is_better{.trees = {{{0, 0.25F, true, 1, 2}, {.value = 0}, {.value = 1}}}};
  configure(R"({"learning": {"holdout": 0.2}})");
  search_as("ana");
  EXPECT_FALSE(make_report(engine, {}).model_worth);
  promote_model(engine, store_model(engine, {farther_is_better}, "test"));
  start_experiment(engine, {.name = "same", .variants = {{{"control", "{}"}, {"other", "{}"}}}});
  std::size_t held_out = 0;
  for (int user = 0; user < 500; ++user) {
    const SearchResponse page =
        engine.search({.near = kUser, .limit = 1, .user_id = fmt::format("u{}", user)});
    ASSERT_EQ(page.results[0].id, page.variant == "holdout" ? "p00" : "p03");
    held_out += page.variant == "holdout" ? 1 : 0;
    if (user == 20) {
      EXPECT_TRUE(make_report(engine, {}).model_worth.value().verdict.contains("too early"));
    }
    if (page.variant != "holdout") engine.record(std::array{Event{contact, "p03", page.search_id}}, {});
  }
  EXPECT_NEAR(static_cast<double>(held_out), 100, 30);
  const ModelWorth worth = make_report(engine, {}).model_worth.value();
  EXPECT_EQ(worth.users, (std::array{held_out, 500 - held_out}));
  EXPECT_TRUE(worth.verdict.contains("100.0 more contacts") &&
              worth.verdict.contains("no clear change in hires"))
      << worth.verdict;
  const ExperimentResult experiment = evaluate_experiment(engine, "same");
  EXPECT_EQ(experiment.users[0] + experiment.users[1], 500 - held_out);
}

TEST_F(Reports, AVariantIsServedAsItsNameSaysAndOnlyTheControlSpeaksForTheModel) {
  const Forest farther_is_better{.trees = {{{0, 0.25F, true, 1, 2}, {.value = 0}, {.value = 1}}}};
  configure(R"({"learning": {"holdout": 0.5}})");
  const std::int64_t model = store_model(engine, {farther_is_better}, "test");
  const auto serve_users = [&](const std::string& with_model) {
    std::size_t count = 0;
    for (int user = 0; user < 60; ++user) {
      const SearchResponse page =
          engine.search({.near = kUser, .limit = 1, .user_id = fmt::format("u{}", user)});
      EXPECT_EQ(page.results[0].id, page.variant == with_model ? "p03" : "p00");
      count += page.variant == with_model ? 1 : 0;
    }
    return count;
  };
  start_experiment(engine, {.name = "first",
                            .variants = {{{"control", "{}"}, {"model", R"({"learning": {"model": 1}})"}}}});
  EXPECT_GT(serve_users("model"), 0U);
  stop_experiment(engine, "first");
  promote_model(engine, model);
  start_experiment(
      engine, {.name = "second",
               .variants = {{{"control", "{ }"}, {"formula", R"({"learning": {"model": "formula"}})"}}}});
  const std::size_t controls = serve_users("control");
  EXPECT_EQ(make_report(engine, {}).model_worth.value().users[1], controls);
}

}  // namespace
}  // namespace cerca::test
