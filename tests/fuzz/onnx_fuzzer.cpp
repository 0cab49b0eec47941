// A model is refused or scores. A forest read from one is written back the same, and both scorers agree on
// it.
#include <cmath>

#include "fuzzer.h"
#include "learn/onnx.h"

namespace cerca::fuzz {
namespace {

// Rows on each side of the forest's thresholds, and one with nothing known.
std::vector<float> telling_rows(const Forest& forest, std::size_t width) {
  std::vector<float> rows(width, NAN);
  std::vector<float> row(width);
  rows.append_range(row);
  for (const Tree& tree : forest.trees) {
    for (const TreeNode& node : tree) {
      if (node.feature == TreeNode::kLeaf || !std::isfinite(node.value)) continue;
      for (const float value : {node.value, std::nextafter(node.value, INFINITY)}) {
        row[node.feature] = value;
        rows.append_range(row);
      }
    }
  }
  return rows;
}

void require_same_scores(const Model& model, const forest::Scorer& scorer) {
  const Forest& forest = *model.forest;
  const std::vector<float> values = telling_rows(forest, model.inputs.size());
  const forest::Rows rows{values, model.inputs.size()};
  std::vector<float> expected(rows.size());
  std::vector<float> scores(rows.size());
  forest::plain_scorer(forest)->score(rows, expected);
  scorer.score(rows, scores);
  for (std::size_t i = 0; i < rows.size(); ++i)
    require(scores[i] == expected[i] || (std::isnan(scores[i]) && std::isnan(expected[i])));
}

void check(std::string_view input) {
  accepted([&] { return learn::read_onnx(std::string(input)); });
  Model model{learn::forest_in(input)};
  if (!model.forest || model.forest->trees.empty()) return;
  model.inputs = learn::inputs_of(input);
  require_same_scores(model, *forest::plain_scorer(learn::forest_in(learn::to_onnx(model)).value()));
  if (const auto fast = forest::vector_scorer(*model.forest)) require_same_scores(model, *fast);
}

}  // namespace

Fuzzer onnx_fuzzer() {
  const Tree stump{{0, 2.5F, true, 1, 2}, {.value = 1}, {.value = -1}};
  const Tree deeper{{3, 4, false, 1, 2}, {.value = 0.5F}, {14, 0, true, 3, 4}, {.value = 2}, {.value = 3}};
  return {"onnx",
          check,
          {learn::to_onnx({.forest = Forest{0, {stump}}, .inputs = {"bayes", "hour"}}),
           learn::to_onnx({Forest{0.25F, {deeper, stump, {{.value = 7}}}}})}};
}

}  // namespace cerca::fuzz
