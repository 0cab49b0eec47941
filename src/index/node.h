#pragma once

#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <vector>

#include "index/index.h"

// The blocks of the tree. A node has up to 16 lanes, stored as columns so that one vector instruction looks
// at them all. A leaf's lane is a listing. A branch's lane is a child, with the best value of each signal's
// input under it; it is never a score, since weights, radius and time differ by request.
//
// Invariants:
// - No lane understates what is under it. Lanes are rounded outwards, and only ever prune.
// - Each listing is in exactly one lane of each tree, which its branches' cuts lead to.
// - A node that a snapshot can reach never changes.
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

// One bit says "newcomer", and keywords share the rest. The first few of each slot have bits apart.
inline constexpr std::uint32_t kNewcomerBit = 1U << 31;
inline std::uint32_t bit_of(Keyword keyword) {
  return 1U << (7 * stored_position(slot_of(keyword)) + value_of(keyword)) % 31;
}

inline constexpr std::int32_t kEmptyLane = -1;  // In the trade column, where no query matches it.

// The upper half of a float32 that is not negative, rounded up. These sort as their numbers do.
using BFloat16 = std::uint16_t;
inline BFloat16 bfloat16_at_or_above(float value) {
  return static_cast<BFloat16>((std::bit_cast<std::uint32_t>(std::abs(value)) + 0xffff) >> 16);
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
  // The allocator's own alignment leaves a scrap beside each node, and searches' small allocations would then
  // take turns among all those cold scraps.
  static void* operator new(std::size_t bytes, std::align_val_t alignment) {
    auto* const start = static_cast<std::uint8_t*>(::operator new(bytes + std::to_underlying(alignment)));
    const std::size_t offset =
        std::to_underlying(alignment) - std::bit_cast<std::uintptr_t>(start) % std::to_underlying(alignment);
    start[offset - 1] = static_cast<std::uint8_t>(offset);
    return start + offset;
  }
  static void operator delete(void* node, std::align_val_t /*alignment*/) {
    auto* const aligned = static_cast<std::uint8_t*>(node);
    ::operator delete(aligned - aligned[-1]);
  }

  Column<float> reputation{};
  Column<std::int32_t> tick{};
  Column<BFloat16> gate{}, availability{}, reach_km2{}, rating{};
  Extent low;  // In a leaf, the values themselves.
  Column<std::uint32_t> keyword_bits{};
};

// How much of them a search with no filter reads.
inline constexpr std::size_t kPlainSearchBytes = offsetof(Columns, low.price);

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

// Listings without their columns: a fifth of a leaf's size, but each must be judged by its provider.
struct Bucket : Node {
  explicit Bucket(Kind of_kind = Kind::bucket) : Node(of_kind) {}

  Column<std::uint16_t> positions{};  // Of each listing, among its provider's.
  Column<Ref<const IndexedProvider>> providers;
};

struct Leaf : Bucket, Columns {
  Leaf() : Bucket(Kind::leaf) { timetable.fill(kNoId); }

  Column<Id> timetable;
};

// One cut of a branch's k-d partition. A listing goes low if (its value on `axis`, its address) is
// below (`value`, `tie`), so each listing has exactly one path, however many look alike.
struct Cut {
  std::uintptr_t tie = 0;
  std::uint32_t value = 0;
  std::uint8_t axis = 0;
  std::array<std::int8_t, 2> next{};  // Low and high: a lane, or ~(another cut's position).
};

// The best reputation, activity and availability among the listings that a subtree's compete with.
using BestSignals = std::array<std::uint32_t, 3>;

// Where the columns are, in a branch and in a leaf alike.
inline constexpr std::size_t kColumnsOffset = 192;

struct BranchHeader : Node {
  BranchHeader() : Node(Kind::branch) {}

  std::uint32_t size = 0;  // Listings under it.
  std::uint32_t size_when_built = 0;
  std::uint32_t writes = 0;
  std::uint32_t branch_lanes = 0;  // A bit for each child that is a branch.
  BestSignals best_signals{};
  std::vector<HourColumns> hours;  // Empty while every lane is always open, else one element.
  Column<Ref<Node>> children;
};
static_assert(sizeof(BranchHeader) <= kColumnsOffset && sizeof(Bucket) <= kColumnsOffset);

// The least and the most under each lane. With no value, they are the other way round.
struct NumberBounds {
  Column<float> low;
  Column<float> high;
};

// Numbers are bounded as float32. That rounding keeps their order, so no margin is needed.
inline float as_float(double number) {
  return static_cast<float>(std::clamp<double>(number, -FLT_MAX, FLT_MAX));
}

class Block;

// A branch's Block, which any reader may be the first to make. A copy starts without one.
class BlockHolder {
 public:
  BlockHolder() = default;
  BlockHolder(const BlockHolder& /*original*/) {}
  ~BlockHolder() { reset(); }

  const Block* get() const { return block_.load(std::memory_order_acquire); }
  // Returns the one that is kept, which may be another thread's.
  const Block& offer(std::unique_ptr<const Block> block) const;
  // Only while no reader can reach the branch.
  void reset();

 private:
  mutable std::atomic<const Block*> block_ = nullptr;
};

struct Branch : BranchHeader, Columns {
  // Null if it keeps none of that slot.
  const NumberBounds* bounds_of(NumberSlot slot) const {
    const auto at =
        static_cast<std::size_t>(std::to_underlying(slot) - std::to_underlying(kFirstBoundedSlot));
    return at < numbers.size() ? &numbers[at] : nullptr;
  }
  static constexpr NumberSlot kFirstBoundedSlot = NumberSlot::rating;

  Extent top;
  std::array<Cut, kLanes - 1> cuts;
  std::vector<NumberBounds> numbers;  // Only in the tree by trade.
  BlockHolder block;
};

inline const Columns& Node::columns() const {
  if (is_branch()) return static_cast<const Branch&>(*this);
  return static_cast<const Leaf&>(*this);
}

inline const Extent& Node::high() const {
  return is_branch() ? static_cast<const Branch*>(this)->top : columns().low;
}

}  // namespace cerca::index
