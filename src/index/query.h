#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <span>

#include "cerca/price.h"
#include "index/index.h"
#include "stats/formula.h"

namespace cerca::index {

// Gives a category fit to one trade, to one category or, with neither, to everything.
struct FitRule {
  Id category = kNoId;
  Id trade = kNoId;
  double fit = 0;
  Match match{};
};

enum class Order { score, distance, price };

// A provider's id in few enough bytes for a cursor to carry hundreds.
using Fingerprint = std::uint64_t;
inline constexpr int kFingerprintBytes = 6;
inline Fingerprint fingerprint_of(std::string_view id) {
  return text::stable_hash(id) >> (64 - 8 * kFingerprintBytes);
}

struct Filters {
  double min_rating = 0;            // Any value above 0 leaves out the unrated.
  std::optional<PriceRange> price;  // Leaves out the unpriced.
  std::vector<Id> sorted_tags;
  bool available = false;
  bool newcomers = false;
  std::vector<Fingerprint> sorted_excluded;
};

// Everything that decides which listings are candidates and how they rank.
struct Query {
  geo::Point origin;
  stats::Formula formula;
  Order order = Order::score;
  Time at;
  boost::container::small_vector<FitRule, 6> rules;  // The first that matches applies; none has a fit of 0.
  Filters filters;
  std::optional<hours::Moment> moment;  // Needed if any provider has opening hours.
  double opens_soon_availability = 0;
  bool respects_service_radius = true;
  std::vector<geo::Cell> sorted_cells;  // If there are any, candidates are in one of them,
  double cells_reach_km = kInfinity;    // and so no farther than this.
};

// A candidate listing with its exact score.
struct Hit {
  const Card* card;
  const Entry* entry;
  double score;
  double distance_km;
  double idle_hours;  // Infinite if never active.
  Signals signals;
  Match match;
  float model_score;  // NaN unless a model chose its place.
};

// The first rule that keeps a listing from being a candidate.
enum class Exclusion {
  none,
  excluded,
  trade,
  radius,
  service_radius,
  rings,
  rating,
  price,
  tags,
  unavailable,
  established
};

// Judges the listing that `hit` names, in double precision, and fills in all that the formula starts from.
Exclusion admit(const Index& index, const Query& query, Hit& hit);

// Completes admitted hits with their curves and score.
void score(const stats::Formula& formula, std::span<Hit> hits);

// The order of results; also of one provider's listings.
bool ranks_before(const Hit& a, const Hit& b, Order order);

}  // namespace cerca::index
