#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "index/index.h"

// The blocks of the tree. A node has up to 16 lanes, in columns. A leaf's lane is a listing; a branch's lane
// is the best that any listing under it has of each ingredient, never a score, since weights, radius and time
// differ by request. Lanes are approximate, and only prune. A node that a snapshot can reach never changes.
namespace cerca::index {

template <class T>
using Column = std::array<T, kLanes>;

// Times in lanes are in ticks: the years that cerca accepts then fit 31 bits, and so do their differences.
inline constexpr std::int64_t kTickMs = 8000;
inline constexpr std::int32_t kNeverTick = -(1 << 30);
inline std::int32_t tick_at_or_before(Time time) {
  const std::int64_t ms = time.time_since_epoch().count();
  return static_cast<std::int32_t>(ms / kTickMs - (ms % kTickMs < 0 ? 1 : 0));
}

// One bit says "newcomer", and tags share the rest.
inline constexpr std::uint32_t kNewcomerMark = 1U << 31;
inline std::uint32_t mark_of_tag(Id tag) { return 1U << (tag % 31); }

inline constexpr std::int32_t kEmptyLane = -1;  // In the trade column, where no query matches it.

// The upper half of a float32 that is not negative, rounded up. Halves sort as their numbers do.
using Half = std::uint16_t;
inline Half half_at_or_above(float value) {
  return static_cast<Half>((std::bit_cast<std::uint32_t>(std::abs(value)) + 0xffff) >> 16);
}

// What is bounded from both sides.
struct alignas(64) Extent {
  Extent() { trade.fill(kEmptyLane); }

  Column<float> x{}, y{}, z{};
  Column<std::int32_t> trade;
  Column<float> price{};
};

struct alignas(64) HourColumns {
  std::array<Column<std::uint32_t>, hours::kAlways.size()> words{};
};

// What only filters read comes last, so that a plain search leaves it in memory.
struct alignas(64) Columns {
  Column<float> reputation{};
  Column<std::int32_t> tick{};
  Column<Half> gate{}, availability{}, reach_km2{}, rating{};
  Extent low;  // In a leaf, the values themselves.
  Column<std::uint32_t> marks{};
};

struct Node : Counted<Node> {
  enum class Kind : std::uint8_t { bucket, leaf, branch };

  static void destroy(const Node* node);
  bool is_branch() const { return kind == Kind::branch; }
  // Fetches all that its lanes point to at once. Changing their counts would wait for each in turn.
  void prefetch_targets() const;
  // Not of a bucket.
  const Columns& columns() const;
  const Extent& high() const;

  Kind kind;
  std::uint8_t count = 0;

 protected:
  explicit Node(Kind of_kind) : kind(of_kind) {}
};

// Listings without their columns: a fifth of a leaf's size, but each must be judged by its card.
struct Bucket : Node {
  explicit Bucket(Kind of_kind = Kind::bucket) : Node(of_kind) {}

  Column<std::uint16_t> entry{};
  Column<Ref<const Card>> cards;
};

struct Leaf : Bucket, Columns {
  Leaf() : Bucket(Kind::leaf) { timetable.fill(kNoId); }

  Column<Id> timetable;
};

// One cut of a branch's k-d partition. A listing goes low if (its value on `axis`, its entry's address) is
// below (`value`, `tie`), so each listing has exactly one path, however many look alike.
struct Cut {
  std::uintptr_t tie = 0;
  std::uint32_t value = 0;
  std::uint8_t axis = 0;
  std::array<std::int8_t, 2> next{};  // Low and high: a lane, or ~(another cut's position).
};

// The best reputation, activity and availability among the listings that a subtree's compete with.
using Ideal = std::array<std::uint32_t, 3>;

// Where the columns are, in a branch and in a leaf alike.
inline constexpr std::size_t kColumnsOffset = 192;

struct Fork : Node {
  Fork() : Node(Kind::branch) {}

  std::uint32_t size = 0;  // Listings under it.
  std::uint32_t size_when_built = 0;
  std::uint32_t writes = 0;
  std::uint32_t branch_lanes = 0;  // A bit for each child that is a branch.
  Ideal ideal{};
  std::vector<HourColumns> hours;  // Empty while every lane is always open, else one element.
  Column<Ref<Node>> children;
};
static_assert(sizeof(Fork) <= kColumnsOffset && sizeof(Bucket) <= kColumnsOffset);

struct Branch : Fork, Columns {
  Extent top;
  std::array<Cut, kLanes - 1> cuts;
};

inline const Columns& Node::columns() const {
  if (is_branch()) return static_cast<const Branch&>(*this);
  return static_cast<const Leaf&>(*this);
}

inline const Extent& Node::high() const {
  return is_branch() ? static_cast<const Branch*>(this)->top : columns().low;
}

}  // namespace cerca::index
