// Training, promotion, and serving under a model.
#include <ranges>

#include "cerca/marketplace.h"
#include "learn/onnx.h"
#include "logged.h"
#include "studies/studies.h"

namespace cerca::test {
namespace {

class Served : public Logged {
 protected:
  // The farther, the better, by steps of 100 m, and always below 0.
  std::int64_t promote_farthest_first() {
    Forest forest{.base = -100};
    for (int step = 0; step < 30; ++step) {
      forest.trees.push_back(
          {{feature_position("distance_km"), 0.05F + 0.1F * static_cast<float>(step), true, 1, 2},
           {.value = 0},
           {.value = 1}});
    }
    const std::int64_t id = import_model(engine, learn::to_onnx({forest}));
    promote_model(engine, id);
    return id;
  }
};

TEST_F(Served, AModelReordersItsWindowButMovesNoGatedProvider) {
  configure(R"({"learning": {"window": 5}, "weights": {"relevance": {"distance": 0.55, "reputation": 0}}})");
  engine.write(Patch{{.id = "p00", .stars = Stars{1.21, 0, 0, 0, 0}}});
  EXPECT_EQ(found({.near = kUser, .limit = 6}), (Ids{"p01", "p00", "p02", "p03", "p04", "p05"}));
  promote_farthest_first();
  for (const char* scorer : {"auto", "onnxruntime"}) {
    configure(fmt::format(R"({{"learning": {{"scorer": "{}"}}}})", scorer));
    const SearchResponse response = engine.search({.near = kUser, .limit = 6});
    EXPECT_EQ(ids_of(response), (Ids{"p04", "p00", "p03", "p02", "p01", "p05"}));
    EXPECT_EQ(response.results[0].model_score, -96);
    EXPECT_FALSE(response.results[1].model_score || response.results[5].model_score);
  }
  EXPECT_EQ(found({.near = kUser, .sort = Sort::nearest, .limit = 1}), Ids{"p00"});
  const Diagnosis diagnosis = engine.diagnose("p01", {.near = kUser, .limit = 3});
  EXPECT_EQ(std::pair(diagnosis.rank, diagnosis.formula_rank),
            std::pair(std::optional(5UZ), std::optional(1UZ)));
  EXPECT_TRUE(diagnosis.message.contains("model 1 set the order"));
  EXPECT_TRUE(engine.configure({R"({"weights": {"relevance": null}})"})
                  .notice.contains("only choose its 5 candidates"));
}

TEST_F(Served, AModelIsGivenTheFeaturesThatItNamesInItsOwnOrder) {
  const Forest farther_is_better{.trees = {{{1, 0.25F, true, 1, 2}, {.value = 0}, {.value = 1}}}};
  const Model model{.forest = farther_is_better, .inputs = {"bayes", "distance_km"}};
  promote_model(engine, import_model(engine, learn::to_onnx(model)));
  for (const char* scorer : {"auto", "onnxruntime"}) {
    configure(fmt::format(R"({{"learning": {{"scorer": "{}"}}}})", scorer));
    EXPECT_EQ(found({.near = kUser, .limit = 2}), (Ids{"p03", "p04"}));
  }
  EXPECT_EQ(learn::inputs_of(export_model(engine)), model.inputs);

  EXPECT_REFUSED(store_model(engine, {.forest = farther_is_better, .inputs = {"bayes", "distance"}}, "mine"),
                 "distance_km");
  EXPECT_REFUSED(store_model(engine, {.forest = farther_is_better, .inputs = {"bayes"}}, "mine"), "model");
  EXPECT_EQ(list_models(engine).size(), 1U);
}

TEST_F(Served, NoModelLiftsARelatedTradeAboveTheOneSought) {
  configure(R"({"affinities": [{"categories": ["gas", "plomería"], "value": 0.5}]})");
  put({.id = "gas", .place = north_of(kUser, 4), .listings = {{"gas"}}});
  promote_farthest_first();
  const SearchRequest request{.near = kUser, .category = "plomería", .limit = 31};
  EXPECT_EQ(found(request).back(), "gas");
  configure(R"({"category": {"related": "blend"}})");
  EXPECT_EQ(found(request).front(), "gas");
}

TEST_F(Served, PagingPastTheWindowSurvivesARollback) {
  configure(R"({"learning": {"window": 10}})");
  promote_farthest_first();
  const Ids whole = found({.near = kUser, .limit = 30});
  Ids paged;
  for (SearchRequest request{.near = kUser, .limit = 4}; paged.empty() || !request.cursor.empty();) {
    const SearchResponse page = engine.search(request);
    if (paged.empty()) roll_back_model(engine);
    paged.append_range(ids_of(page));
    request.cursor = page.next_cursor;
  }
  EXPECT_EQ(paged, whole);
  EXPECT_EQ(found({.near = kUser, .limit = 1}), Ids{"p00"});
  EXPECT_REFUSED(roll_back_model(engine), "nothing to roll back");
}

TEST_F(Served, WhenScoringFailsTheFormulaAnswersAndItIsCounted) {
  // Finite for every usual price, and so accepted, but not for a free one.
  promote_model(
      engine,
      import_model(engine,
                   learn::to_onnx({Forest{.trees = {{{feature_position("price_ratio"), 1e-9F, false, 1, 2},
                                                     {.value = NAN},
                                                     {.value = 1}}}}})));
  EXPECT_TRUE(engine.search({kUser}).results[0].model_score);
  engine.write(Patch{{.id = "p05", .listings = {{{"plomería", "destapes", 1e-9}}}}});
  const SearchResponse response = engine.search({.near = kUser, .limit = 2});
  EXPECT_EQ(ids_of(response), (Ids{"p00", "p01"}));
  EXPECT_FALSE(response.results[0].model_score);
  EXPECT_EQ(status_of(engine).model_failures, 1U);
}

TEST_F(Served, TooLittleDataSaysSoAndNothingGoesLive) {
  for (const char* user : {"ana", "luis"}) record({click, "p01", search_as(user, 10)});
  EXPECT_EQ(train(engine, {.promote = true}).verdict,
            "there are 20 shown results, and training needs 10000: 9980 more");
  for (int i = 0; i < 1000; ++i) search_as("", 10);
  EXPECT_TRUE(train(engine, {.promote = true, .exclude_providers = {"p01"}}).verdict.contains("982 more"));
  for (int i = 0; i < 200; ++i) search_as("", 10);
  EXPECT_TRUE(train(engine, {.promote = true, .exclude_providers = {"p01"}})
                  .verdict.starts_with("no result has a click"));
  EXPECT_FALSE(train(engine, {.promote = true}).trained);
  EXPECT_TRUE(list_models(engine).empty());
}

TEST_F(Served, ParametersGoByAnyOfLightGBMsNamesAndNoOther) {
  EXPECT_EQ(learn::parse_parameters("eta=0.3 min_child_samples=5 max_bin=63"),
            (learn::Parameters{{"learning_rate", "0.3"}, {"min_data_in_leaf", "5"}, {"max_bin", "63"}}));
  EXPECT_REFUSED(train(engine, {.parameters = "lerning_rate=1"}), "learning_rate");
  EXPECT_REFUSED(train(engine, {.parameters = "eta=1 shrinkage_rate=2"}), "twice");
  EXPECT_REFUSED(train(engine, {.trees = 5, .parameters = "n_estimators=9"}), "twice");
  EXPECT_REFUSED(train(engine, {.parameters = "num_trees=0"}), "trees");
}

// Runs the exported model on the features of the log. Returns how many scores it checked.
int replay_scores(const Engine& engine) {
  const std::string onnx = export_model(engine);
  const auto scorer = learn::runtime_scorer(onnx);
  const std::vector<std::string> inputs = learn::inputs_of(onnx);
  int replayed = 0;
  SearchHistory(engine).for_each([&](const LabeledSearch& served) {
    for (const auto& [i, shown] : std::views::enumerate(served.impression.shown)) {
      if (std::isnan(shown.model_score)) continue;
      std::vector<float> row(std::from_range, served.impression.features(i));
      row.resize(inputs.size(), NAN);
      for (const auto& [name, value] : served.impression.more_features.of(i)) {
        if (const auto input = std::ranges::find(inputs, name); input != inputs.end())
          row[input - inputs.begin()] = value;
      }
      float score = 0;
      scorer->score({row, row.size()}, std::span(&score, 1));
      EXPECT_NEAR(score, shown.model_score, 1e-5);
      ++replayed;
    }
  });
  return replayed;
}

TEST(Learning, CustomersWhoComeBackAreLearnedFromFieldsAndRecords) {
  Simulation simulation(":memory:", 2, Taste::returning, kNow - 999h, kNow);
  Engine& engine = simulation.engine();
  simulation.run(9000, 500h, 600);
  const TrainReport report = train(engine, {.promote = true, .depth = 1, .threads = 1});
  ASSERT_TRUE(report.promoted) << report.verdict;
  ASSERT_EQ(report.groups.size(), 3U);
  ASSERT_TRUE(report.groups.front().is_used && report.groups.back().is_used);
  for (const auto& [input, preference] : {std::pair{"fields.verified", Preference::higher},
                                          {"fields.payments=nequi", Preference::higher},
                                          {"hired_before", Preference::higher},
                                          {"response_minutes", Preference::lower}})
    EXPECT_EQ(report.preferences.at(std::ranges::find(report.inputs, input) - report.inputs.begin()),
              preference)
        << input;
  EXPECT_EQ(list_models(engine).at(0).report.value().importance, report.importance);
  const Forecast forecast = simulation.forecast(300);
  EXPECT_GT(forecast.served, 1.8 * forecast.formula);
  // One that takes every feature, whatever validation makes of it.
  const Dataset dataset = collect_examples(engine, SearchHistory(engine));
  const learn::Booster booster(dataset.groups, learn::Inputs(dataset.features),
                               {.trees = 200, .depth = 1, .threads = 1});
  promote_model(engine,
                store_model(engine, {.forest = booster.forest(), .inputs = dataset.features}, "test"));
  EXPECT_EQ(studies::collude(simulation, 10).in_first_three, 0);

  simulation.run(100, 1h, 600);
  EXPECT_GT(replay_scores(engine), 900);
  engine.configure({R"({"learning": {"features": []}})"});
  const TrainReport lesser = train(engine, {.promote = true, .trees = 3, .threads = 1});
  EXPECT_EQ(lesser.inputs, Model().inputs);
  EXPECT_TRUE(lesser.verdict.contains("is worse than model 2") && !lesser.promoted) << lesser.verdict;
}

TEST(Learning, FeaturesThatCarryNothingAreLeftOut) {
  Simulation simulation(":memory:", 1, Taste::thrifty, kNow - 99h, kNow);
  simulation.run(3000, 1h, 1500);
  const TrainReport report = train(simulation.engine(), {.depth = 1, .threads = 1});
  EXPECT_TRUE(std::ranges::contains(report.groups, false, &GroupTrial::is_used));
  for (const GroupTrial& trial : report.groups) {
    const auto is_of_group = [&](const std::string& input) {
      return feature_named(input).group == trial.group;
    };
    EXPECT_EQ(std::ranges::any_of(report.inputs, is_of_group), trial.z > 0);
  }
}

TEST(Learning, ThreeThousandSimulatedSearchesGiveMostOfThePossibleGain) {
  const studies::LearningRun run = studies::learn_once(Taste::thrifty, 1, 3000, false);
  EXPECT_GT(run.possible_ratio, 1.5);
  EXPECT_TRUE(run.promoted);
  EXPECT_GT(run.share_of_gain, 0.75);
}

TEST(Learning, NothingIsPromotedWhereThereIsNothingToLearn) {
  for (const Taste taste : {Taste::position, Taste::formula})
    EXPECT_FALSE(studies::learn_once(taste, 1, 3000, false).promoted);
}

TEST(Learning, AScheduleTrainsOnceInItsPeriodUntilARollbackPausesIt) {
  Simulation simulation(":memory:", 1, Taste::thrifty, kNow - 99h, kNow);
  Engine& engine = simulation.engine();
  simulation.run(1500, 1h, 1000);
  EXPECT_FALSE(retrain_if_due(engine, {}));
  engine.configure({R"({"learning": {"retrain_days": 1}})"});
  EXPECT_TRUE(retrain_if_due(engine, {.trees = 50, .threads = 1}).value().promoted);
  EXPECT_FALSE(retrain_if_due(engine, {}));

  // The logged features replay to the scores that were served.
  simulation.run(50, 25h, 1000);
  EXPECT_GT(replay_scores(engine), 0);

  roll_back_model(engine);
  EXPECT_FALSE(retrain_if_due(engine, {}));
  EXPECT_REFUSED(train(engine, {.on_progress = [](double) { return false; }}), "stopped");
  EXPECT_EQ(list_models(engine).size(), 1U);
}

}  // namespace
}  // namespace cerca::test
