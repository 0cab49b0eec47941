#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "index/card.h"

// The blocks of the tree. A node has up to 16 lanes, in columns. A leaf's lane is a listing; a branch's lane
// is the best that any listing under it has of each ingredient, never a score, since weights, radius and time
// differ by request. Lanes are float32 and only prune. A node that a snapshot can reach never changes.
namespace cerca::index {

inline constexpr std::size_t kLanes = 16;

template <class T>
using Column = std::array<T, kLanes>;

// Times in lanes are counted in ticks: the years that cerca accepts then fit 31 bits, and so do their
// differences.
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

// What is bounded from both sides.
struct alignas(64) Extent {
  Column<float> x{}, y{}, z{};
  Column<std::int32_t> trade{};
  Column<float> price{};
};

struct alignas(64) HourColumns {
  std::array<Column<std::uint32_t>, hours::kAlways.size()> words{};
};

struct alignas(64) Columns {
  Extent low;  // In a leaf, the values themselves.
  Column<float> reputation{}, gate{}, availability{}, reach_km2{};
  Column<std::int32_t> tick{};
  Column<float> rating{};
  Column<std::uint32_t> marks{};
};

struct Node : Columns, Counted<Node> {
  static void destroy(const Node* node);
  const Extent& high() const;

  bool is_leaf;
  std::uint8_t count = 0;
  std::vector<HourColumns> hours;  // Empty while every lane is always open, else one element.

 protected:
  explicit Node(bool leaf) : is_leaf(leaf) { low.trade.fill(kEmptyLane); }
};

struct Leaf : Node {
  Leaf() : Node(true) {}

  Column<std::uint16_t> entry{};
  Column<Ref<const Card>> cards;
};

// One cut of a branch's k-d partition. A listing goes low if (its value on `axis`, its entry's address) is
// below
// (`value`, `tie`), so each listing has exactly one path, however many look alike.
struct Cut {
  std::uintptr_t tie = 0;
  std::uint32_t value = 0;
  std::uint8_t axis = 0;
  std::array<std::int8_t, 2> next{};  // Low and high: a lane, or ~(another cut's position).
};

struct Branch : Node {
  Branch() : Node(false) { top.trade.fill(kEmptyLane); }

  std::uint32_t size = 0;  // Listings under it.
  std::uint32_t size_when_built = 0;
  std::uint32_t writes = 0;
  Extent top;
  Column<Ref<Node>> children;
  std::array<Cut, kLanes - 1> cuts;
};

inline const Extent& Node::high() const { return is_leaf ? low : static_cast<const Branch*>(this)->top; }

}  // namespace cerca::index
