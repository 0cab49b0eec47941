#pragma once

#include <span>

#include "index/lanes.h"

// How listings are divided among the lanes of a tree: by H3 region, then by trade, then by whichever of place
// and signals spans the most score. Results never depend on this; only speed does.
namespace cerca::index {

enum Axis : std::uint8_t {
  kRegion,
  kCategory,
  kTrade,
  kX,
  kY,
  kZ,
  kReputation,
  kActivity,
  kAvailability,
  kAxes
};

// A listing on its way into or out of a tree.
struct Item {
  Item(const Card& owner, std::uint16_t position, const Vocabulary& vocabulary);

  std::pair<std::uint32_t, std::uintptr_t> key(std::size_t axis) const {
    return {at[axis], reinterpret_cast<std::uintptr_t>(card) + entry};
  }

  std::array<std::uint32_t, kAxes> at;
  std::uint16_t entry;
  const Card* card;
};

struct Shape {
  std::size_t lanes = kLanes;  // Tests use fewer, to cross every edge.
  std::size_t fill = kLanes;   // Listings to a new leaf.
};

Ref<Node> build_tree(std::span<Item> items, Shape shape, const Vocabulary& vocabulary);

// The lane that holds the item, or would.
std::size_t route(const Branch& branch, const Item& item);

}  // namespace cerca::index
