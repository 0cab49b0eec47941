// Scoring a RankedForest, compiled for each processor target and chosen at run time.
#include <cmath>

#include "forest/ranked_forest.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forest/vector_kernel.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cerca::forest::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<std::int8_t, 64>;
using Ints = hn::Repartition<std::int32_t, Bytes>;
using Floats = hn::Repartition<float, Bytes>;
constexpr std::size_t kBytes = hn::MaxLanes(Bytes());
constexpr std::size_t kFloats = hn::MaxLanes(Floats());

// Two vectors of candidates go down a tree together, so that each node is fetched half as often.
struct Pair {
  hn::Vec<Bytes> first;
  hn::Vec<Bytes> second;
};

// How many of the thresholds each value is above.
HWY_INLINE hn::Vec<Ints> rank_among(const std::vector<float>& thresholds, hn::Vec<Floats> x) {
  const auto add_if_above = [&](auto rank, auto threshold, std::int32_t step) HWY_ATTR {
    return hn::MaskedAddOr(rank, hn::RebindMask(Ints(), hn::Lt(threshold, x)), rank, hn::Set(Ints(), step));
  };
  // A gather costs as much as a dozen compares.
  constexpr std::size_t kMostToCompare = 63;
  auto rank = hn::Zero(Ints());
  if (thresholds.size() <= kMostToCompare) {
    for (const float threshold : thresholds) rank = add_if_above(rank, hn::Set(Floats(), threshold), 1);
    return rank;
  }
  // A binary search for every row in step, which needs no branch.
  for (auto step = static_cast<std::int32_t>(thresholds.size() + 1) / 2; step > 0; step /= 2)
    rank = add_if_above(rank, hn::GatherIndex(Floats(), thresholds.data() + step - 1, rank), step);
  return rank;
}

HWY_INLINE void rank_rows(const RankedForest& forest, Rows rows, std::int8_t* ranks) {
  for (std::size_t feature = 0; feature < forest.thresholds.size(); ++feature) {
    const std::vector<float>& thresholds = forest.thresholds[feature];
    if (thresholds.empty()) continue;
    alignas(64) float values[kRowsAtOnce] = {};
    for (std::size_t row = 0; row < rows.size(); ++row) values[row] = rows[row][feature];
    for (std::size_t row = 0; row < rows.size(); row += kFloats) {
      const auto x = hn::Load(Floats(), values + row);
      auto rank = rank_among(thresholds, x);
      const hn::Rebind<std::int8_t, Ints> narrow;
      rank = hn::Sub(rank, hn::Set(Ints(), 128));
      hn::StoreU(hn::DemoteTo(narrow, rank), narrow, ranks + 2 * feature * kRowsAtOnce + row);
      rank = hn::IfThenElse(hn::RebindMask(Ints(), hn::IsNaN(x)), hn::Set(Ints(), 127), rank);
      hn::StoreU(hn::DemoteTo(narrow, rank), narrow, ranks + (2 * feature + 1) * kRowsAtOnce + row);
    }
  }
}

// The leaf that each candidate reaches, counted from this node's first.
template <int kLevels, int kPosition>
HWY_INLINE Pair descend(const RankedTree& tree, const std::int8_t* ranks) {
  if constexpr (kLevels == 0) {
    return {hn::Zero(Bytes()), hn::Zero(Bytes())};
  } else {
    const Pair left = descend<kLevels - 1, 2 * kPosition>(tree, ranks);
    const Pair right = descend<kLevels - 1, 2 * kPosition + 1>(tree, ranks);
    const RankedNode& node = tree.nodes[kPosition];
    const auto rank = hn::BitCast(Bytes(), hn::Set(hn::RebindToUnsigned<Ints>(), node.rank));
    const auto half = hn::Set(Bytes(), 1 << (kLevels - 1));
    const auto first = hn::Gt(hn::Load(Bytes(), ranks + node.column_offset), rank);
    const auto second = hn::Gt(hn::Load(Bytes(), ranks + node.column_offset + kBytes), rank);
    if constexpr (kLevels == 1) return {hn::IfThenElseZero(first, half), hn::IfThenElseZero(second, half)};
    return {hn::MaskedAddOr(left.first, first, right.first, half),
            hn::MaskedAddOr(left.second, second, right.second, half)};
  }
}

template <int kDepth>
HWY_INLINE hn::Vec<Floats> look_up(const float* leaves, hn::Vec<Ints> leaf) {
  const auto within = [&](int size) HWY_ATTR { return hn::And(leaf, hn::Set(Ints(), size - 1)); };
  constexpr int kLeaves = 1 << kDepth;
  if constexpr (kLeaves <= kFloats && kFloats >= 8) {
    return hn::TableLookupLanes(hn::Load(Floats(), leaves), hn::IndicesFromVec(Floats(), within(kFloats)));
  } else if constexpr (kFloats == 16 && kLeaves == 32) {
    return hn::TwoTablesLookupLanes(Floats(), hn::Load(Floats(), leaves), hn::Load(Floats(), leaves + 16),
                                    hn::IndicesFromVec(Floats(), within(32)));
  } else if constexpr (kFloats == 16 || kDepth == 1) {
    const auto is_high = hn::RebindMask(Floats(), hn::TestBit(leaf, hn::Set(Ints(), kLeaves / 2)));
    if constexpr (kDepth == 1) {
      return hn::IfThenElse(is_high, hn::Set(Floats(), leaves[1]), hn::Set(Floats(), leaves[0]));
    } else {
      return hn::IfThenElse(is_high, look_up<kDepth - 1>(leaves + kLeaves / 2, leaf),
                            look_up<kDepth - 1>(leaves, leaf));
    }
  } else {
    return hn::GatherIndex(Floats(), leaves, within(kLeaves));
  }
}

// Byte b of each word of leaves adds to the b-th vector of sums, which saves widening the bytes in order.
template <int kDepth>
HWY_INLINE void add_tree(const RankedTree& tree, const std::int8_t* ranks, float* sums) {
  const Pair pair = descend<kDepth, 1>(tree, ranks);
  hn::Vec<Ints> words[] = {hn::BitCast(Ints(), pair.first), hn::BitCast(Ints(), pair.second)};
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < 8; ++i) {
    hn::Store(
        hn::Add(hn::Load(Floats(), sums + i * kFloats), look_up<kDepth>(tree.leaves.data(), words[i / 4])),
        Floats(), sums + i * kFloats);
    words[i / 4] = hn::ShiftRight<8>(words[i / 4]);
  }
}

void score_rows(const RankedForest& forest, Rows rows, std::span<float> scores) {
  alignas(64) std::int8_t ranks[kRankColumns * kRowsAtOnce];
  // A tree that is only a leaf still reads the first column.
  std::fill_n(ranks, 2 * std::max(1UZ, forest.thresholds.size()) * kRowsAtOnce, 0);
  rank_rows(forest, rows, ranks);
  for (std::size_t first = 0; first < rows.size(); first += 2 * kBytes) {
    alignas(64) float sums[2 * kBytes] = {};
    for (const RankedTree& tree : forest.trees) {
      switch (tree.depth) {
        case 1: add_tree<1>(tree, ranks + first, sums); break;
        case 2: add_tree<2>(tree, ranks + first, sums); break;
        case 3: add_tree<3>(tree, ranks + first, sums); break;
        case 4: add_tree<4>(tree, ranks + first, sums); break;
        case 5: add_tree<5>(tree, ranks + first, sums); break;
        default: add_tree<kMaxVectorDepth>(tree, ranks + first, sums);
      }
    }
    for (std::size_t i = 0; i < std::min(2 * kBytes, rows.size() - first); ++i) {
      scores[first + i] = sums[i / kBytes * kBytes + i % 4 * kFloats + i % kBytes / 4] + forest.base;
    }
  }
}

}  // namespace cerca::forest::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cerca::forest {

HWY_EXPORT(score_rows);

void score_ranked(const RankedForest& forest, Rows rows, std::span<float> scores) {
  HWY_DYNAMIC_DISPATCH(score_rows)(forest, rows, scores);
}

}  // namespace cerca::forest
#endif
