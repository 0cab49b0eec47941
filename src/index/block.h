#pragma once

#include <bit>
#include <span>

#include "index/node.h"

// The listings in one branch's own leaves, as columns of bitmaps, from which facets are counted without
// visiting a provider. A block and each of its columns are made when a count first needs them, and go when
// the branch changes. So a marketplace that counts nothing pays nothing, and a write pays only for a pointer.
namespace cerca::index {

// A bit for each lane of each child.
struct Bitmap {
  static constexpr std::size_t kBits = kLanes * kLanes;
  std::array<std::uint64_t, kBits / 64> words{};

  void set(std::size_t bit) { words[bit / 64] |= 1ULL << bit % 64; }
  void set_lanes(std::size_t child, std::uint64_t lanes) { words[child / 4] |= lanes << child % 4 * kLanes; }

  [[gnu::always_inline]] bool any() const { return (words[0] | words[1] | words[2] | words[3]) != 0; }
  [[gnu::always_inline]] std::uint32_t count() const {
    int bits = 0;
    for (const std::uint64_t word : words) bits += __builtin_popcountll(word);
    return static_cast<std::uint32_t>(bits);
  }
  void for_each(auto&& visit) const {
    for (std::size_t i = 0; i < words.size(); ++i) {
      for (std::uint64_t rest = words[i]; rest != 0; rest &= rest - 1)
        visit(i * 64 + static_cast<std::size_t>(std::countr_zero(rest)));
    }
  }

  friend Bitmap operator&(Bitmap a, const Bitmap& b) {
    for (std::size_t i = 0; i < a.words.size(); ++i) a.words[i] &= b.words[i];
    return a;
  }
  friend Bitmap operator|(Bitmap a, const Bitmap& b) {
    for (std::size_t i = 0; i < a.words.size(); ++i) a.words[i] |= b.words[i];
    return a;
  }
  Bitmap without(const Bitmap& other) const {
    Bitmap rest = *this;
    for (std::size_t i = 0; i < words.size(); ++i) rest.words[i] &= ~other.words[i];
    return rest;
  }
};

// A head and a list in one allocation, so that they arrive from memory together.
template <class Head, class Item>
class alignas(8) WithList : public Head {
 public:
  static std::unique_ptr<WithList> make(const Head& head, std::size_t count) {
    auto* made = ::new (::operator new(sizeof(WithList) + count * sizeof(Item))) WithList(head, count);
    std::uninitialized_value_construct_n(reinterpret_cast<Item*>(made + 1), count);
    return std::unique_ptr<WithList>(made);
  }
  static void* operator new(std::size_t) = delete;
  static void operator delete(void* memory) { ::operator delete(memory); }

  std::span<Item> list() { return {reinterpret_cast<Item*>(this + 1), count_}; }
  std::span<const Item> list() const { return {reinterpret_cast<const Item*>(this + 1), count_}; }

 private:
  WithList(const Head& head, std::size_t count) : Head(head), count_(count) {}

  std::size_t count_;
};

// Who has each name of one slot, in order of id.
struct NameHolders {
  Id id;
  Bitmap listings;
};
struct NoHead {};
using NameColumn = WithList<NoHead, NameHolders>;

// Each listing's number is given by its place in the list of distinct ones, which rises. That is exact, and
// an eighth of the size.
struct NumberCodes {
  std::array<std::uint8_t, Bitmap::kBits> codes{};
  Bitmap has_value;
};
using NumberColumn = WithList<NumberCodes, double>;

struct PlacedListing {
  const IndexedProvider* provider;
  const IndexedListing* listing;
};

inline PlacedListing listing_at(const Branch& branch, std::size_t bit) {
  const auto& leaf = static_cast<const Leaf&>(*branch.children[bit / kLanes]);
  const IndexedProvider* provider = leaf.providers[bit % kLanes].get();
  return {provider, &provider->listings()[leaf.positions[bit % kLanes]]};
}

// Any thread may use it. Its functions take the branch that it is of.
class Block {
 public:
  static const Block& of(const Branch& branch, const Vocabulary& vocabulary) {
    const Block* block = branch.block.get();
    return block != nullptr ? *block : branch.block.offer(std::make_unique<Block>(branch, vocabulary));
  }

  Block(const Branch& branch, const Vocabulary& vocabulary);
  ~Block();

  const NameColumn& names(NameSlot slot, const Branch& branch, const Vocabulary& vocabulary) const {
    const NameColumn* column = names_[std::to_underlying(slot)].load(std::memory_order_acquire);
    return column != nullptr ? *column : make_names(slot, branch, vocabulary);
  }
  const NumberColumn& numbers(NumberSlot slot, const Branch& branch) const {
    const NumberColumn* column = numbers_[std::to_underlying(slot)].load(std::memory_order_acquire);
    return column != nullptr ? *column : make_numbers(slot, branch);
  }

  Bitmap occupied;
  Bitmap has_siblings;     // Its provider has another listing,
  Bitmap shares_category;  // or another in the same category.
  Column<float> least_reach_km2{};

 private:
  const NameColumn& make_names(NameSlot slot, const Branch& branch, const Vocabulary& vocabulary) const;
  const NumberColumn& make_numbers(NumberSlot slot, const Branch& branch) const;

  // By slot.
  mutable std::vector<std::atomic<const NameColumn*>> names_;
  mutable std::vector<std::atomic<const NumberColumn*>> numbers_;
};

}  // namespace cerca::index
