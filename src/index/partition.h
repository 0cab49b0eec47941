#pragma once

#include <span>

#include "index/lanes.h"

// How listings are divided among the lanes of a tree: by H3 region, then by trade unless it mixes them, then
// by whichever of place and signals spans the most score. Results never depend on this; only speed does.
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
  Item(const IndexedProvider& owner, std::uint16_t listing_position, const Vocabulary& vocabulary);

  std::pair<std::uint32_t, std::uintptr_t> key(std::size_t axis) const {
    return {at[axis], reinterpret_cast<std::uintptr_t>(provider) + position};
  }

  std::array<std::uint32_t, kAxes> at;
  std::uint16_t position;  // Among its provider's listings.
  const IndexedProvider* provider;
};

struct Shape {
  std::size_t lanes = kLanes;
  std::size_t fill = kLanes;  // Listings to a new leaf.
  bool mixes_trades = false;  // Its listings are then in buckets.
};

// `best_signals` is that of the branch being rebuilt, if there is one.
Ref<Node> build_tree(std::vector<Item> items, Shape shape, BestSignals best_signals,
                     const Vocabulary& vocabulary);

// The lane that holds the item, or would.
std::size_t route(const Branch& branch, const Item& item);

}  // namespace cerca::index
