#include "forest/forest.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace cerca::forest {
namespace {

class PlainScorer final : public Scorer {
 public:
  explicit PlainScorer(Forest forest) : forest_(std::move(forest)) {}

  void score(Rows rows, std::span<float> scores) const override {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      float sum = 0;
      for (const Tree& tree : forest_.trees) {
        const TreeNode* node = tree.data();
        while (node->feature != TreeNode::kLeaf) {
          const float x = rows[row][node->feature];
          node =
              &tree[(std::isnan(x) ? node->missing_goes_left : x <= node->value) ? node->left : node->right];
        }
        sum += node->value;
      }
      scores[row] = sum + forest_.base;
    }
  }

 private:
  Forest forest_;
};

}  // namespace

int depth_of(const Tree& tree) {
  std::vector<int> depths(tree.size());
  for (std::size_t i = 0; i < tree.size(); ++i) {
    if (tree[i].feature != TreeNode::kLeaf) depths[tree[i].left] = depths[tree[i].right] = depths[i] + 1;
  }
  return std::ranges::max(depths);
}

bool is_well_formed(const Forest& forest, std::size_t inputs) {
  return std::ranges::all_of(forest.trees, [&](const Tree& tree) {
    return !tree.empty() && std::ranges::all_of(tree, [&](const TreeNode& node) {
      if (node.feature == TreeNode::kLeaf) return true;
      return static_cast<std::size_t>(node.feature) < inputs && !std::isnan(node.value) &&
             std::min(node.left, node.right) > &node - tree.data() &&
             std::max(node.left, node.right) < tree.size();
    });
  });
}

float round_down(double threshold) {
  const auto nearest = static_cast<float>(std::clamp<double>(threshold, -FLT_MAX, FLT_MAX));
  return nearest > threshold ? std::nextafter(nearest, -INFINITY) : nearest;
}

std::unique_ptr<Scorer> plain_scorer(Forest forest) {
  return std::make_unique<PlainScorer>(std::move(forest));
}

}  // namespace cerca::forest
