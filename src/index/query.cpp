#include "index/query.h"

#include <algorithm>

#include "threads/work_limit.h"

namespace cerca::index {

const FitRule* rule_for(const Query& query, Id category, Id trade) {
  const auto rule = std::ranges::find_if(query.rules, [&](const FitRule& r) {
    return r.trade != kNoId ? r.trade == trade : r.category == kNoId || r.category == category;
  });
  return rule == query.rules.end() ? nullptr : &*rule;
}

Exclusion check_place(const Query& query, const IndexedProvider& provider, const IndexedListing& listing,
                      double& distance_km) {
  distance_km = geo::distance_km(query.origin, listing.point);
  if (distance_km > query.formula.radius_km) return Exclusion::radius;
  if (distance_km > provider.reach_km && query.respects_service_radius) return Exclusion::service_radius;
  if (!query.sorted_cells.empty() && !std::ranges::binary_search(query.sorted_cells, listing.cell))
    return Exclusion::rings;
  return Exclusion::none;
}

namespace {

[[gnu::flatten]] Exclusion check_listing(const Index& index, const Query& query, Hit& hit) {
  const IndexedProvider& provider = *hit.provider;
  const IndexedListing& listing = *hit.listing;

  const Spelling& spelling = index.spelling_of(listing);
  const FitRule* rule = rule_for(query, spelling.category_id, spelling.trade);
  if (rule == nullptr) return Exclusion::trade;
  hit.match = rule->match;
  hit.tier = rule->tier;
  hit.words_rank = 0;
  hit.model_score = NAN;

  if (const Exclusion exclusion = check_place(query, provider, listing, hit.distance_km);
      exclusion != Exclusion::none)
    return exclusion;
  const Subject subject(index, provider, listing, query.moment);
  if (!query.filter.is_always_true() && !holds(query.filter, subject)) return Exclusion::filter;
  const double openness[] = {1, query.opens_soon_availability, 0};

  hit.signals = {.reputation = provider.reputation->estimate.value,
                 .category = rule->fit,
                 .availability = provider.availability * openness[static_cast<int>(subject.opening_state())]};
  hit.idle_hours =
      provider.last_active == kNever
          ? kInfinity
          : std::max(0.0, static_cast<double>((query.at - provider.last_active).count()) / 3600e3);
  return Exclusion::none;
}

// A result should show the job that was typed.
bool has_better_title(const Index& index, const Query& query, const Hit& hit) {
  const std::span<const IndexedListing> listings = hit.provider->listings();
  if (listings.size() == 1) return false;
  const WordSearch::TitleCounts in_title = query.words->search->words_in_titles(*hit.provider);
  const int own = in_title[static_cast<std::size_t>(hit.listing - listings.data())];
  threads::spend(listings.size() / 4);
  for (std::size_t i = 0; i < listings.size(); ++i) {
    Hit other{.provider = hit.provider, .listing = &listings[i]};
    if (in_title[i] > own && check_listing(index, query, other) == Exclusion::none) return true;
  }
  return false;
}

bool matches_words(const Index& index, const Query& query, const words::Evidence& evidence, Hit& hit) {
  const WordFilter& filter = *query.words;
  if (filter.skips_gated && hit.is_gated()) return false;
  const std::optional<Match> match = filter.match_of(evidence);
  if (!match) return false;
  if (filter.prefers_titles && (evidence.in_titles & ~evidence.in_name.at_all) != 0 &&
      has_better_title(index, query, hit))
    return false;
  hit.match = *match;
  if (filter.ranks) {
    const bool is_of_trade = index.spelling_of(*hit.listing).category_id == filter.category;
    hit.words_rank = words::rank_of(evidence, *match, filter.search->roles(), is_of_trade);
  }
  return true;
}

}  // namespace

Exclusion check_candidate(const Index& index, const Query& query, Hit& hit, const words::Evidence* evidence) {
  if (!query.words) return check_listing(index, query, hit);
  if (const Exclusion exclusion = check_listing(index, query, hit); exclusion != Exclusion::none)
    return exclusion;
  const words::Evidence& found =
      evidence != nullptr ? *evidence : query.words->search->evidence_of(*hit.provider);
  return matches_words(index, query, found, hit) ? Exclusion::none : Exclusion::words;
}

bool ranks_before(const Hit& a, const Hit& b, Order order) {
  if (a.tier != b.tier) return a.tier < b.tier;
  if (a.words_rank != b.words_rank) return a.words_rank > b.words_rank;
  if (order.puts_gated_last && a.is_gated() != b.is_gated()) return b.is_gated();
  if (order.by == Order::By::distance && a.distance_km != b.distance_km) return a.distance_km < b.distance_km;
  if (order.by == Order::By::number) {
    const double of_a = order.value_of(*a.provider, *a.listing);
    if (const double of_b = order.value_of(*b.provider, *b.listing); of_a != of_b) return of_a > of_b;
  }
  if (a.score != b.score) return a.score > b.score;
  if (a.provider != b.provider) return a.provider->id() < b.provider->id();
  return std::tie(a.distance_km, a.listing->price, a.listing) <
         std::tie(b.distance_km, b.listing->price, b.listing);
}

}  // namespace cerca::index
