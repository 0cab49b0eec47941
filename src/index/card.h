#pragma once

#include <limits>
#include <span>
#include <string_view>

#include "geo/cells.h"
#include "geo/sphere.h"
#include "index/counted.h"
#include "index/vocabulary.h"
#include "stats/reputation.h"

namespace cerca::index {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr Time kNever = Time::min();
// Providers with fewer ratings than this may get the exploration slot.
inline constexpr double kNewcomerRatings = 5;

// What follows from a rating history. Providers with the same history share one.
struct Standing : Counted<Standing> {
  Standing(const stats::History& ratings, const stats::Reputation& estimate)
      : history(ratings), reputation(estimate) {}
  static void destroy(const Standing* standing) { delete standing; }

  stats::History history;
  stats::Reputation reputation;
};

// A listing, as the index holds it.
struct Entry {
  geo::Point point;
  double price;  // Infinite when unpriced, which sorts last.
  geo::Cell cell;
  Id spelling;
  Id neighborhood;
};

struct CardFacts {
  Ref<const Standing> standing;
  Time last_active = kNever;
  double availability = 1;
  double reach_km = kInfinity;
  float response_minutes = 0;  // NaN when unknown.
  float completion_rate = 0;   // NaN when unknown.
  Id timetable = kNoId;
};

// All that searches need of an active provider, in double precision and in one allocation: the entries, tags
// and texts follow the object. It never changes; a write makes a new one.
class Card : public CardFacts, public Counted<Card> {
 public:
  static Ref<const Card> make(const Provider& provider, CardFacts facts, std::span<const Entry> entries,
                              std::span<const Id> sorted_tags);
  static void destroy(const Card* card);

  std::span<const Entry> entries() const { return {reinterpret_cast<const Entry*>(this + 1), entry_count_}; }
  std::span<const Id> tags() const {
    return {reinterpret_cast<const Id*>(entries().data() + entry_count_), tag_count_};
  }
  std::string_view id() const {
    return {reinterpret_cast<const char*>(tags().data() + tag_count_), id_size_};
  }
  std::string_view name() const { return {id().end(), name_size_}; }
  std::string_view attributes() const { return {name().end(), attributes_size_}; }

 private:
  explicit Card(CardFacts facts) : CardFacts(std::move(facts)) {}

  // The limits on a provider (engine/provider_check.h) fit these widths.
  std::uint16_t entry_count_ = 0;
  std::uint16_t name_size_ = 0;
  std::uint16_t attributes_size_ = 0;
  std::uint8_t id_size_ = 0;
  std::uint8_t tag_count_ = 0;
};

}  // namespace cerca::index
