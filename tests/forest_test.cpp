// Three ways to run a model, which must agree.
#include <hwy/targets.h>

#include <fstream>
#include <map>
#include <sstream>

#include "learn/onnx.h"
#include "stats/moments.h"
#include "stats/ranking.h"
#include "studies/studies.h"
#include "support.h"

namespace cerca::test {
namespace {

using forest::plain_scorer;
using forest::vector_scorer;

std::string onnx_of(Forest forest) { return learn::to_onnx({std::move(forest)}); }

std::vector<float> scores_of(const forest::Scorer& scorer, std::span<const float> values) {
  const forest::Rows rows{values, kFeatureNames.size()};
  std::vector<float> scores(rows.size());
  scorer.score(rows, scores);
  return scores;
}

// For each split: a row on its threshold, on the floats either side, and with the feature missing.
std::vector<float> rows_on_thresholds(const Forest& forest, std::span<const ExampleGroup> groups) {
  std::vector<float> rows;
  for (const Tree& tree : forest.trees) {
    for (const TreeNode& node : tree) {
      if (node.feature == TreeNode::kLeaf) continue;
      for (const float value :
           {node.value, std::nextafter(node.value, -INFINITY), std::nextafter(node.value, INFINITY), NAN}) {
        const std::size_t start = rows.size();
        const ExampleGroup& group = groups[start / kFeatureNames.size() % groups.size()];
        rows.append_range(group.features(group.examples[0]));
        rows[start + node.feature] = std::isinf(value) ? 0 : value;
      }
    }
  }
  return rows;
}

TEST(Forest, LightGBMAndOnnxRuntimeAndTheVectorScorerAgree) {
  const auto groups = studies::random_groups(400, 1);
  for (int depth = 1; depth <= 7; ++depth) {
    const learn::Booster booster(
        groups, learn::Inputs(Model().inputs),
        {.trees = 40, .depth = depth, .threads = 1, .parameters = {{"min_data_in_leaf", "5"}}});
    const Forest forest = booster.forest();
    const std::vector<float> rows = rows_on_thresholds(forest, groups);
    const std::vector<double> expected = booster.predict({rows, kFeatureNames.size()});
    const auto expect_agreement = [&](const forest::Scorer& scorer, const char* name) {
      const std::vector<float> scores = scores_of(scorer, rows);
      for (std::size_t i = 0; i < scores.size(); ++i)
        ASSERT_NEAR(scores[i], expected[i], 1e-5) << name << ", depth " << depth << ", row " << i;
    };
    const std::string onnx = onnx_of(forest);
    expect_agreement(*learn::runtime_scorer(onnx), "ONNX Runtime");
    expect_agreement(*plain_scorer(learn::read_onnx(onnx).forest.value()), "read back");
    const auto vector = vector_scorer(forest);
    ASSERT_EQ(vector != nullptr, depth <= forest::kMaxVectorDepth);
    for (const std::int64_t target :
         vector ? hwy::SupportedAndGeneratedTargets() : std::vector<std::int64_t>()) {
      hwy::SetSupportedTargetsForTest(target);
      expect_agreement(*vector, hwy::TargetName(target));
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Forest, TheVectorScorerTakesThresholdsUpToItsLimit) {
  Forest forest{.base = 0.5};
  for (float threshold = 0; forest.trees.size() < forest::kMaxVectorThresholds; ++threshold) {
    forest.trees.push_back({{2, threshold, forest.trees.size() % 2 == 0, 1, 2}, {.value = 0}, {.value = 1}});
  }
  const std::vector<float> rows = rows_on_thresholds(forest, studies::random_groups(1, 1));
  EXPECT_EQ(scores_of(*vector_scorer(forest), rows), scores_of(*plain_scorer(forest), rows));
  forest.trees.push_back({{2, -1, true, 1, 2}, {}, {}});
  EXPECT_EQ(vector_scorer(forest), nullptr);
}

TEST(Forest, ABrokenModelIsRefused) {
  const std::string good = onnx_of({.trees = {{{.value = 1}}}});
  EXPECT_REFUSED(learn::read_onnx("not a model"), "ONNX Runtime can load");
  EXPECT_REFUSED(learn::read_onnx(good.substr(0, good.size() / 2)), "ONNX Runtime can load");
  EXPECT_REFUSED(learn::read_onnx(onnx_of({.trees = {{{.value = NAN}}}})), "not a number");
  EXPECT_REFUSED(learn::read_onnx(onnx_of({.trees = {{{999, 0, true, 1, 2}, {}, {}}}})), "the model");
}

TEST(Ndcg, LeavesOutSearchesWithNoPositive) {
  EXPECT_NEAR(stats::ndcg(std::array<std::uint8_t, 3>{0, 3, 1}, 5).value(), 0.644, 5e-4);
  EXPECT_EQ(stats::ndcg(std::array<std::uint8_t, 3>{}, 5), std::nullopt);
}

TEST(Ndcg, MatchesFastranksFiguresOnTrecNews) {
  std::ifstream in("../shared/data/trec_news_2018.train");
  if (!in) GTEST_SKIP() << "the public data files are not in ../shared/data";
  struct Query {
    std::vector<std::uint8_t> labels;
    std::array<std::vector<float>, 5> features;
  };
  std::map<std::string, Query> queries;
  for (std::string line; std::getline(in, line);) {
    std::istringstream words(line);
    double label = 0;
    std::string id;
    words >> label >> id;
    Query& query = queries[id];
    query.labels.push_back(static_cast<std::uint8_t>(label));
    for (auto& column : query.features) column.push_back(0);
    for (std::string pair; words >> pair && pair[0] != '#';)
      query.features.at(pair[0] - '1').back() = static_cast<float>(std::stod(pair.substr(2)));
  }
  const double published[] = {0.363671198812673, 0.2119744912371782, 0.3838323029697044, 0.28879573536768505,
                              0.43942925167146063};
  for (std::size_t feature = 0; feature < 5; ++feature) {
    stats::Moments ndcg;
    for (const auto& [id, query] : queries)
      ndcg.add(stats::ndcg(stats::in_order_of(query.features[feature], query.labels), 5).value_or(0));
    EXPECT_NEAR(ndcg.mean(), published[feature], 1e-12);
  }
}

}  // namespace
}  // namespace cerca::test
