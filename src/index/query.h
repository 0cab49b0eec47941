#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <span>

#include "index/predicate.h"
#include "index/word_search.h"
#include "stats/formula.h"

namespace cerca::index {

// Gives a category fit to one trade, to one category or, with neither, to everything.
struct FitRule {
  Id category = kNoId;
  Id trade = kNoId;
  double fit = 0;
  Match match{};
  std::uint8_t tier = 0;  // All of a lower tier come first, whatever the order.
};

// What decides before the score does.
struct Order {
  enum class By : std::uint8_t { score, distance, number };
  By by = By::score;
  NumberSlot slot{};
  bool is_descending = false;
  bool puts_gated_last = false;

  // Higher comes first, and a missing number last.
  double value_of(const IndexedProvider& provider, const IndexedListing& listing) const {
    const double number = number_of(provider, listing, slot);
    return std::isnan(number) ? -kInfinity : is_descending ? number : -number;
  }
};

// Everything that decides which listings are candidates and how they rank.
struct Query {
  geo::Point origin;
  stats::Formula formula;
  Order order;
  Time at;  // What activity is measured from.
  // The first that matches applies. None has a fit of 0, and tiers never fall.
  boost::container::small_vector<FitRule, 6> rules;
  Predicate filter;
  std::optional<WordFilter> words;
  std::optional<hours::Moment> moment;  // Needed if any provider has opening hours.
  double opens_soon_availability = 0;
  bool respects_service_radius = true;
  std::vector<Cell> sorted_cells;     // If there are any, candidates are in one of them,
  double cells_reach_km = kInfinity;  // and so no farther than this.
};

// A candidate listing with its exact score.
struct Hit {
  const IndexedProvider* provider;
  const IndexedListing* listing;
  double score;
  double distance_km;
  double idle_hours;  // Infinite if never active.
  Signals signals;
  Match match;
  float model_score;  // NaN unless a model chose its place.
  std::uint8_t tier;
  words::Rank words_rank;  // Within a tier, it decides before the order does. It is 0 unless words rank.

  bool is_gated() const { return provider->reputation->estimate.gate < 1; }
};

// The first rule that keeps a listing from being a candidate.
enum class Exclusion { none, trade, radius, service_radius, rings, filter, words };

// Null if none matches.
const FitRule* rule_for(const Query& query, Id category, Id trade);

// Of the rules about places alone.
Exclusion check_place(const Query& query, const IndexedProvider& provider, const IndexedListing& listing,
                      double& distance_km);

// Judges the listing that `hit` names, in double precision, and fills in all that the formula starts from.
// With words, `evidence` may be the provider's, if that is at hand.
Exclusion check_candidate(const Index& index, const Query& query, Hit& hit,
                          const words::Evidence* evidence = nullptr);

// Completes admitted hits with their curves and score.
void score(const stats::Formula& formula, std::span<Hit> hits);

// The order of results; also of one provider's listings.
bool ranks_before(const Hit& a, const Hit& b, Order order);

}  // namespace cerca::index
