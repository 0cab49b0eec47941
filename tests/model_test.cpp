// Worked figures of the ranking model.
#include <random>

#include "cerca/files.h"
#include "config/config.h"
#include "stats/distributions.h"
#include "support.h"

namespace cerca::test {
namespace {

class Model : public Marketplace {
 protected:
  SearchResult explained(const Provider& provider, SearchRequest request = {kUser, "plomería"}) {
    put(provider);
    request.explain = true;
    return engine.search(request).results.at(0);
  }
  Signals signals_at(double km) { return explained(plumber("p", north_of(kUser, km))).explanation->signals; }
  double activity_after(std::chrono::milliseconds idle) {
    Provider provider = plumber("p");
    provider.last_active = kNow - idle;
    return explained(provider).explanation->signals.activity;
  }
  static Provider rated(std::string id, double mean, double count, double km = 0) {
    Provider provider = plumber(std::move(id), north_of(kUser, km));
    provider.stars = stars_from_mean(mean, count);
    return provider;
  }
};

TEST_F(Model, DistanceCurves) {
  const double km[] = {0, 0.5, 1, 2, 3, 4, 5, 5.5999};
  const double gaussian[] = {1, .965, .866, .563, .275, .101, .028, .011};
  const double linear[] = {1, .911, .821, .643, .464, .286, .107, 0};
  for (int i = 0; i < 8; ++i) EXPECT_NEAR(signals_at(km[i]).distance, gaussian[i], 5e-4);
  configure(R"({"distance": {"curve": "linear"}})");
  for (int i = 0; i < 8; ++i) EXPECT_NEAR(signals_at(km[i]).distance, linear[i], 5e-4);
}

TEST_F(Model, ActivityCurves) {
  EXPECT_EQ(signals_at(0).activity, 0);
  EXPECT_EQ(activity_after(48h), 0.5);
  EXPECT_EQ(activity_after(144h), 0.125);
  EXPECT_EQ(activity_after(-2h), 1);
  configure(R"({"activity": {"curve": "step"}})");
  EXPECT_EQ(signals_at(0).activity, 0);
  for (const auto& [idle, value] :
       {std::pair{59min, 1.0}, {1h, 0.8}, {24h, 0.6}, {144h, 0.6}, {168h, 0.4}, {720h, 0.2}})
    EXPECT_EQ(activity_after(idle), value);
}

TEST_F(Model, CategoryFit) {
  configure(R"({"affinities": [{"categories": ["Climatización", "electricidad"], "value": 0.3}]})");
  for (const auto& [id, category, subcategory] : {std::array{"a", "electricidad", "cortos"},
                                                  {"b", "electricidad", "tomas"},
                                                  {"c", "climatización", "aire"},
                                                  {"d", "aseo", "cortos"}}) {
    put({.id = id, .place = kUser, .listings = {{category, subcategory}}});
  }
  const auto results =
      engine.search({.near = kUser, .category = "electricidad", .subcategory = "cortos", .explain = true})
          .results;
  ASSERT_EQ(results.size(), 3U);
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(results[i].explanation->signals.category, (std::array{1.0, 0.5, 0.3}[i]));
    EXPECT_EQ(results[i].match, static_cast<Match>(i));
  }
  EXPECT_EQ(found({.near = kUser, .subcategory = "tomas"}), (Ids{"b", "a", "c"}));
  EXPECT_EQ(found({.near = kUser, .category = "climatizacion"}), (Ids{"c", "a", "b"}));
}

TEST_F(Model, TheExplanationAddsUpUnderEachSort) {
  const Signals weights[] = {{.30, .25, .20, .15, .10}, {.15, .45, .15, .15, .10}, {.50, .15, .10, .15, .10}};
  for (const Sort sort : {Sort::relevance, Sort::rating, Sort::distance}) {
    const SearchResult result = explained(rated("p", 2, 10, 1), {.near = kUser, .sort = sort});
    EXPECT_EQ(result.explanation->weights, weights[static_cast<int>(sort)]);
    double sum = 0;
    for (const auto& [name, signal] : kSignals)
      sum += result.explanation->signals.*signal * result.explanation->weights.*signal;
    EXPECT_NEAR(result.score, result.explanation->gate * sum, 1e-15);
    EXPECT_NEAR(result.explanation->gate, (3 * 0.7 + 10 * 0.1) / 13 / 0.5, 1e-12);
  }
}

TEST_F(Model, BayesianAverageAndItsGate) {
  configure(R"({"reputation": {"estimator": "bayes", "prior_weight": 10}})");
  EXPECT_DOUBLE_EQ(explained(plumber("p")).explanation->signals.reputation, 3.5 / 5);
  // With m = 10, forty ratings carry 80% of the average.
  EXPECT_DOUBLE_EQ(explained(rated("p", 4.5, 40)).explanation->signals.reputation,
                   (0.8 * 4.5 + 0.2 * 3.5) / 5);
  configure(R"({"reputation": {"prior_mean": 2}})");
  EXPECT_DOUBLE_EQ(explained(rated("p", 2, 40)).explanation->gate, 0.8);
}

TEST_F(Model, WilsonTakesOverAtTenRatings) {
  configure(R"({"reputation": {"estimator": "wilson"}})");
  EXPECT_DOUBLE_EQ(explained(rated("p", 5, 9)).explanation->signals.reputation, (45 + 3 * 3.5) / 12 / 5);
  EXPECT_NEAR(explained(rated("p", 5, 10)).explanation->signals.reputation, 1 / (1 + 1.96 * 1.96 / 10),
              1e-12);
}

TEST(Reputation, BetaPriorAndQuantile) {
  const auto& model = config::defaults()->reputation;
  const stats::Reputation newcomer = stats::reputation({}, {4.1, 5}, model);
  EXPECT_NEAR(newcomer.alpha, 4.1, 1e-12);
  EXPECT_NEAR(newcomer.beta, 0.9, 1e-12);
  EXPECT_NEAR(newcomer.beta_variance(), 4.1 * 0.9 / (25 * 6), 1e-12);
  // Beta(α, 1) has the quantile p^(1/α).
  EXPECT_NEAR(stats::reputation(summarize({0, 0, 0, 0, 6}, model), {4, 5}, model).value, std::pow(0.05, 0.1),
              1e-12);
  EXPECT_NEAR(stats::normal_quantile(0.05), -1.645, 5e-4);
}

TEST(Reputation, FiveStarsNeverLowerItAndOneStarNeverRaisesIt) {
  const auto& model = config::defaults()->reputation;
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    Stars stars{};
    for (double& count : stars) count = static_cast<double>(random() % 3 == 0 ? random() % 50 : 0);
    const Priors priors{1 + static_cast<double>(random() % 41) / 10, 3 + static_cast<double>(random() % 13)};
    const auto with_one_more = [&](int star, double added) {
      Stars more = stars;
      more[star - 1] += added;
      return stats::reputation(summarize(more, model), priors, model);
    };
    for (const auto part : {&stats::Reputation::value, &stats::Reputation::gate}) {
      ASSERT_GE(with_one_more(5, 1).*part, with_one_more(5, 0).*part);
      ASSERT_LE(with_one_more(1, 1).*part, with_one_more(1, 0).*part);
    }
  }
}

TEST_F(Model, TwoStarsNextDoorLoseToAGoodProviderThreeKilometresAway) {
  put(rated("bad", 2, 10, 0.1));
  put(rated("good", 4.8, 10, 3));
  for (const Sort sort : {Sort::relevance, Sort::rating, Sort::distance})
    EXPECT_EQ(found({.near = kUser, .sort = sort}), (Ids{"good", "bad"}));
}

TEST(Priors, TheStartingMeanFadesByATenthEachPeriod) {
  Priors priors{3.5, 3};
  for (int step = 1; step <= 50; ++step) {
    priors = step_towards({4.5, 5}, priors, config::defaults()->priors);
    for (const auto& [steps, left] : {std::pair{10, 0.349}, {20, 0.122}, {50, 0.005}}) {
      if (step == steps) {
        EXPECT_NEAR(4.5 - priors.mean, left, 5e-4);
      }
    }
  }
}

TEST_F(Model, TheSpecificationPresetUndoesEachDeparture) {
  configure(files::read_file("presets/specification.json"));
  std::vector<Provider> providers;
  for (const double price : {40000, 50000, 60000, 5000000}) {
    providers.push_back(rated("p" + std::to_string(providers.size()), 5, 30));
    providers.back().listings[0].price = price;
  }
  providers.push_back({.id = "past two rings", .place = {3.4891, -76.5138}, .listings = {{"aseo"}}});
  EXPECT_FALSE(engine.import(source_of(providers)).set_priors);
  EXPECT_EQ(engine.priors().in_use, (Priors{3.5, 3}));
  EXPECT_EQ(found({{3.4556, -76.5257}, "aseo"}), Ids{});
  EXPECT_NEAR(explained(providers[0]).explanation->signals.reputation, 1 / (1 + 1.96 * 1.96 / 30), 1e-12);
  EXPECT_EQ(engine.price({"plomería", "destapes"}).premium, 5000000);
  engine.write(Delete{"p3"});
  EXPECT_NEAR(engine.price({"plomería", "destapes"}).interval->high, 50000 + 1.96 * 10000 / std::sqrt(3),
              0.5);
  EXPECT_NEAR(explained(rated("p0", 1, 30), {.near = kUser, .exclude = {"p1", "p2", "past two rings"}})
                  .explanation->gate,
              (30 + 10.5) / 33 / 2.5, 1e-12);
}

}  // namespace
}  // namespace cerca::test
