#include "index/query.h"

#include <algorithm>

namespace cerca::index {
namespace {

Exclusion apply_filters(const Filters& filters, const Card& card, const Entry& entry) {
  const stats::History& history = card.standing->history;
  if (history.mean < filters.min_rating) return Exclusion::rating;
  if (filters.price && (entry.price < filters.price->low || entry.price > filters.price->high))
    return Exclusion::price;
  if (!std::ranges::includes(card.tags(), filters.sorted_tags)) return Exclusion::tags;
  if (filters.newcomers && history.count >= kNewcomerRatings) return Exclusion::established;
  return Exclusion::none;
}

}  // namespace

Exclusion admit(const Index& index, const Query& query, Hit& hit) {
  const Card& card = *hit.card;
  const Entry& entry = *hit.entry;
  const Filters& filters = query.filters;
  if (!filters.sorted_excluded.empty() &&
      std::ranges::binary_search(filters.sorted_excluded, fingerprint_of(card.id()))) {
    return Exclusion::excluded;
  }

  const Spelling& spelling = index.spelling_of(entry);
  const auto rule = std::ranges::find_if(query.rules, [&](const FitRule& r) {
    return r.trade != kNoId ? r.trade == spelling.trade
                            : r.category == kNoId || r.category == spelling.category_id;
  });
  if (rule == query.rules.end()) return Exclusion::trade;
  hit.match = rule->match;
  hit.model_score = NAN;

  hit.distance_km = geo::distance_km(query.origin, entry.point);
  if (hit.distance_km > query.formula.radius_km) return Exclusion::radius;
  if (hit.distance_km > card.reach_km && query.respects_service_radius) return Exclusion::service_radius;
  if (!query.sorted_cells.empty() && !std::ranges::binary_search(query.sorted_cells, entry.cell))
    return Exclusion::rings;
  if (const Exclusion exclusion = apply_filters(filters, card, entry); exclusion != Exclusion::none)
    return exclusion;

  hours::State state = hours::State::open;
  if (card.timetable != kNoId && query.moment) {
    state = hours::state_at(index.vocabulary.timetables->all[card.timetable].schedule, *query.moment);
  }
  if (filters.available && (state != hours::State::open || card.availability == 0))
    return Exclusion::unavailable;
  const double openness[] = {1, query.opens_soon_availability, 0};

  hit.signals = {.reputation = card.standing->reputation.value,
                 .category = rule->fit,
                 .availability = card.availability * openness[static_cast<int>(state)]};
  hit.idle_hours = card.last_active == kNever
                       ? kInfinity
                       : std::max(0.0, static_cast<double>((query.at - card.last_active).count()) / 3600e3);
  return Exclusion::none;
}

bool ranks_before(const Hit& a, const Hit& b, Order order) {
  if (order == Order::distance && a.distance_km != b.distance_km) return a.distance_km < b.distance_km;
  if (order == Order::price && a.entry->price != b.entry->price) return a.entry->price < b.entry->price;
  if (a.score != b.score) return a.score > b.score;
  if (a.card != b.card) return a.card->id() < b.card->id();
  return std::tie(a.distance_km, a.entry->price, a.entry) < std::tie(b.distance_km, b.entry->price, b.entry);
}

}  // namespace cerca::index
