#include "forest/forest.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace cerca::forest {
namespace {

class PlainScorer final : public Scorer {
 public:
  explicit PlainScorer(Forest forest) : forest_(std::move(forest)) {}

  void score(std::span<const Features> rows, std::span<float> scores) const override {
    std::ranges::transform(rows, scores.begin(), [&](const Features& row) {
      float sum = 0;
      for (const Tree& tree : forest_.trees) {
        const Node* node = tree.data();
        while (node->feature != Node::kLeaf) {
          const float x = row[node->feature];
          node =
              &tree[(std::isnan(x) ? node->missing_goes_left : x <= node->value) ? node->left : node->right];
        }
        sum += node->value;
      }
      return sum + forest_.base;
    });
  }

 private:
  Forest forest_;
};

}  // namespace

int depth_of(const Tree& tree) {
  std::vector<int> depths(tree.size());
  for (std::size_t i = 0; i < tree.size(); ++i) {
    if (tree[i].feature != Node::kLeaf) depths[tree[i].left] = depths[tree[i].right] = depths[i] + 1;
  }
  return std::ranges::max(depths);
}

float round_down(double threshold) {
  const auto nearest = static_cast<float>(std::clamp<double>(threshold, -FLT_MAX, FLT_MAX));
  return nearest > threshold ? std::nextafter(nearest, -INFINITY) : nearest;
}

std::unique_ptr<Scorer> plain_scorer(Forest forest) {
  return std::make_unique<PlainScorer>(std::move(forest));
}

}  // namespace cerca::forest
