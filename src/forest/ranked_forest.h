#pragma once

#include <array>

#include "forest/forest.h"

// A forest laid out for vectors, with every tree made complete. Each feature's value becomes one byte, its
// rank among the forest's thresholds, so that one compare decides a node for a whole vector of candidates.
namespace cerca::forest {

inline constexpr std::size_t kRowsAtOnce = 128;

// Ranks are stored less 128, since older processors compare only signed bytes. Each feature has two columns
// of them: a missing value is the lowest rank in the first, and the highest in the second.
inline constexpr std::size_t kRankColumns = 2 * kMaxVectorInputs;

struct RankedNode {
  std::uint32_t column_offset;  // In bytes.
  std::uint32_t rank;           // In each of its bytes, since a word is the cheapest thing to broadcast.
};

struct alignas(64) RankedTree {
  std::array<float, 1 << kMaxVectorDepth> leaves;
  int depth;
  std::array<RankedNode, 1 << kMaxVectorDepth> nodes;  // In heap order, with the root at 1.
};

struct RankedForest {
  // Sorted, and padded with infinity to one less than a power of two.
  std::vector<std::vector<float>> thresholds;  // By feature.
  std::vector<RankedTree> trees;
  float base;
};

// At most kRowsAtOnce rows.
void score_ranked(const RankedForest& forest, Rows rows, std::span<float> scores);

}  // namespace cerca::forest
