#pragma once

#include "index/provider.h"

// A listing's value in any slot. Filters, sorts and counts all read through these.
namespace cerca::index {

// NaN if it is missing.
inline double number_of(const IndexedProvider& provider, const IndexedListing& listing, NumberSlot slot) {
  switch (slot) {
    case NumberSlot::price: return listing.price == kInfinity ? NAN : listing.price;
    case NumberSlot::availability: return provider.availability;
    case NumberSlot::rating:
      return provider.reputation->history.count > 0 ? provider.reputation->history.mean : NAN;
    case NumberSlot::rating_count: return provider.reputation->history.count;
    default: return provider.stored_number(stored_position(slot));
  }
}

// Calls `test(id)` for each name in the slot, until it returns true. Returns whether it did.
bool any_name(const Vocabulary& vocabulary, const IndexedProvider& provider, const IndexedListing& listing,
              NameSlot slot, auto&& test) {
  if (slot >= NameSlot::first_stored) {
    return std::ranges::any_of(provider.keywords(), [&](Keyword keyword) {
      return slot_of(keyword) == slot && test(value_of(keyword));
    });
  }
  const Spelling& spelling = vocabulary.trades->spelling(listing.spelling);
  const Id ids[] = {spelling.trade,          provider.timetable, spelling.category_id,
                    spelling.subcategory_id, spelling.unit_id,   listing.neighborhood};
  const Id id = ids[std::to_underlying(slot)];
  return id != kNoId && test(id);
}

void for_each_name(const Vocabulary& vocabulary, const IndexedProvider& provider,
                   const IndexedListing& listing, NameSlot slot, auto&& visit) {
  any_name(vocabulary, provider, listing, slot, [&](Id id) { return visit(id), false; });
}

}  // namespace cerca::index
