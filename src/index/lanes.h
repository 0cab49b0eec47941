#pragma once

#include "index/node.h"

// How listings become lanes, and lanes become bounds.
namespace cerca::index {

// Providers with fewer ratings than this may get the exploration slot.
inline constexpr double kNewcomerRatings = 5;

// What the ids in a card stand for.
struct Vocabulary {
  CopyOnWrite<Trades> trades;
  CopyOnWrite<Names> tags;
  CopyOnWrite<Names> neighborhoods;
  CopyOnWrite<Timetables> timetables;
};

std::int32_t tick_of(const Card& card);

void append_listing(Leaf& leaf, const Card& card, std::uint16_t entry, const Vocabulary& vocabulary);
void remove_listing(Leaf& leaf, const Card& card, std::uint16_t entry, const Vocabulary& vocabulary);

// Makes a lane bound everything in its child.
void bound_child(Branch& branch, std::size_t lane);

}  // namespace cerca::index
