// A model is refused or scores. A forest read from one is written back the same, and both scorers agree on
// it.
#include <cmath>

#include "fuzzer.h"
#include "learn/onnx.h"

namespace cerca::fuzz {
namespace {

// Rows on each side of the forest's thresholds, and one with nothing known.
std::vector<Features> telling_rows(const forest::Forest& forest) {
  std::vector<Features> rows(2);
  rows[0].fill(NAN);
  for (const forest::Tree& tree : forest.trees) {
    for (const forest::Node& node : tree) {
      if (node.feature == forest::Node::kLeaf || !std::isfinite(node.value)) continue;
      for (const float value : {node.value, std::nextafter(node.value, INFINITY)})
        rows.emplace_back(rows.back())[node.feature] = value;
    }
  }
  return rows;
}

void require_same_scores(const forest::Forest& forest, const forest::Scorer& scorer) {
  const std::vector<Features> rows = telling_rows(forest);
  std::vector<float> expected(rows.size());
  std::vector<float> scores(rows.size());
  forest::plain_scorer(forest)->score(rows, expected);
  scorer.score(rows, scores);
  for (std::size_t i = 0; i < rows.size(); ++i)
    require(scores[i] == expected[i] || (std::isnan(scores[i]) && std::isnan(expected[i])));
}

void check(std::string_view input) {
  accepted([&] { return learn::check_onnx(input); });
  const auto forest = learn::forest_in(input);
  if (!forest || forest->trees.empty()) return;
  require_same_scores(*forest, *forest::plain_scorer(learn::forest_in(learn::to_onnx(*forest)).value()));
  if (const auto fast = forest::vector_scorer(*forest)) require_same_scores(*forest, *fast);
}

}  // namespace

Fuzzer onnx_fuzzer() {
  const forest::Tree stump{{0, 2.5F, true, 1, 2}, {.value = 1}, {.value = -1}};
  const forest::Tree deeper{
      {3, 4, false, 1, 2}, {.value = 0.5F}, {14, 0, true, 3, 4}, {.value = 2}, {.value = 3}};
  return {"onnx",
          check,
          {learn::to_onnx({0, {stump}}), learn::to_onnx({0.25F, {deeper, stump, {{.value = 7}}}})}};
}

}  // namespace cerca::fuzz
