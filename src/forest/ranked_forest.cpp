#include "forest/ranked_forest.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cerca::forest {
namespace {

// A leaf above the bottom becomes a subtree whose leaves are all the same.
void lay_out(const Tree& tree, const TreeNode& node, std::size_t position, const RankedForest& forest,
             RankedTree& out) {
  const std::size_t first_leaf = 1UZ << out.depth;
  if (position >= first_leaf) {
    out.leaves[position - first_leaf] = node.value;
    return;
  }
  const bool splits = node.feature != TreeNode::kLeaf;
  if (splits) {
    const std::vector<float>& thresholds = forest.thresholds[node.feature];
    const auto rank =
        static_cast<std::uint32_t>(std::ranges::lower_bound(thresholds, node.value) - thresholds.begin());
    const std::size_t column = 2UZ * node.feature + (node.missing_goes_left ? 0 : 1);
    out.nodes[position] = {static_cast<std::uint32_t>(column * kRowsAtOnce), (rank ^ 0x80) * 0x01010101};
  }
  lay_out(tree, splits ? tree[node.left] : node, 2 * position, forest, out);
  lay_out(tree, splits ? tree[node.right] : node, 2 * position + 1, forest, out);
}

struct VectorScorer final : Scorer {
  void score(Rows rows, std::span<float> scores) const override {
    for (std::size_t first = 0; first < rows.size(); first += kRowsAtOnce) {
      const std::size_t count = std::min(kRowsAtOnce, rows.size() - first);
      score_ranked(forest, rows.subspan(first, count), scores.subspan(first, count));
    }
  }

  std::size_t steps_per_row() const override { return forest.trees.size() / 40; }

  RankedForest forest;
};

}  // namespace

std::unique_ptr<Scorer> vector_scorer(const Forest& forest) {
  auto scorer = std::make_unique<VectorScorer>();
  RankedForest& ranked = scorer->forest;
  for (const Tree& tree : forest.trees) {
    if (depth_of(tree) > kMaxVectorDepth) return nullptr;
    for (const TreeNode& node : tree) {
      if (node.feature == TreeNode::kLeaf) continue;
      const auto feature = static_cast<std::size_t>(node.feature);
      if (feature >= kMaxVectorInputs) return nullptr;
      ranked.thresholds.resize(std::max(ranked.thresholds.size(), feature + 1));
      ranked.thresholds[feature].push_back(node.value);
    }
  }
  for (std::vector<float>& thresholds : ranked.thresholds) {
    std::ranges::sort(thresholds);
    thresholds.erase(std::ranges::unique(thresholds).begin(), thresholds.end());
    if (thresholds.size() > kMaxVectorThresholds) return nullptr;
    thresholds.resize(std::bit_ceil(thresholds.size() + 1) - 1, INFINITY);
  }
  ranked.base = forest.base;
  for (const Tree& tree : forest.trees) {
    RankedTree& out = ranked.trees.emplace_back();
    out.depth = std::max(1, depth_of(tree));
    lay_out(tree, tree[0], 1, ranked, out);
  }
  return scorer;
}

}  // namespace cerca::forest
