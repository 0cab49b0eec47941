#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cerca/search.h"
#include "codec/bytes.h"

// Ensembles of regression trees over the 15 features.
namespace cerca::forest {

struct Node {
  static constexpr std::int32_t kLeaf = -1;

  std::int32_t feature = kLeaf;
  float value = 0;  // A leaf's score; otherwise, features up to and including this go left.
  bool missing_goes_left = false;
  std::uint32_t left = 0;  // Children come after their parent.
  std::uint32_t right = 0;
};

using Tree = std::vector<Node>;  // The root first.

struct Forest {
  float base = 0;
  std::vector<Tree> trees;
};

// Stored formats.
void fields(auto& io, codec::Is<Node> auto& n) {
  io(n.feature, n.value, n.missing_goes_left, n.left, n.right);
}
void fields(auto& io, codec::Is<Forest> auto& f) { io(f.base, f.trees); }

int depth_of(const Tree& tree);

// The largest float32 that is not above `threshold`: x ≤ threshold then means the same for every float32 x.
float round_down(double threshold);

// Any thread may call `score`.
class Scorer {
 public:
  virtual ~Scorer() = default;
  virtual void score(std::span<const Features> rows, std::span<float> scores) const = 0;
};

// Walks each tree for each row. It takes any forest, and is what the vector scorer is tested against.
std::unique_ptr<Scorer> plain_scorer(Forest forest);

inline constexpr int kMaxVectorDepth = 6;
inline constexpr std::size_t kMaxVectorThresholds = 255;  // Different ones, for each feature.

// Null if the forest is beyond those limits.
std::unique_ptr<Scorer> vector_scorer(const Forest& forest);

}  // namespace cerca::forest
