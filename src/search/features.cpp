#include "search/features.h"

#include "search/impression.h"

namespace cerca::search {

FeatureMaker::FeatureMaker(const View& view, const SearchRequest& request, Time at)
    : view_(view), user_cell_(geo::cell_at(request.near, kLogResolution)) {
  const auto& map = view.index.settings.neighborhoods;
  std::string_view neighborhood = map ? map->name_at(request.near) : "";
  if (neighborhood.empty()) neighborhood = request.neighborhood;
  knows_neighborhood_ = !neighborhood.empty();
  neighborhood_ =
      knows_neighborhood_ ? view.index.vocabulary.neighborhoods->find(neighborhood) : index::kNoId;
  const hours::HourOfWeek when = hours::hour_of_week(view.config->market.time_zone.to_local(at));
  hour_ = static_cast<float>(when.hour);
  weekday_ = static_cast<float>(when.weekday);
}

float FeatureMaker::ring_of(const index::IndexedListing& listing) const {
  // H3 takes longer over one pair of cells than all the other features together, and a city has few pairs.
  struct Known {
    geo::Cell user;
    geo::Cell listing;
    float ring;
  };
  constexpr int kKnownBits = 12;
  thread_local std::vector<Known> known(1 << kKnownBits);

  const geo::Cell cell = view_.index.settings.cell_resolution == kLogResolution
                             ? listing.cell
                             : geo::cell_at(geo::to_place(listing.point), kLogResolution);
  const std::uint64_t mixed = (static_cast<std::uint64_t>(cell) >> 20) * 0x9e3779b97f4a7c15 +
                              (static_cast<std::uint64_t>(user_cell_) >> 20) * 0xc2b2ae3d27d4eb4f;
  Known& pair = known[mixed >> (64 - kKnownBits)];
  if (pair.user != user_cell_ || pair.listing != cell) {
    const std::optional<int> steps = geo::grid_distance(user_cell_, cell);
    pair = {user_cell_, cell, steps ? static_cast<float>(*steps) : NAN};
  }
  return pair.ring;
}

Features FeatureMaker::of(const index::Hit& hit) const {
  const index::IndexedListing& listing = *hit.listing;
  const index::Reputation& reputation = *hit.provider->reputation;
  const index::Id trade = view_.index.spelling_of(listing).trade;
  const bool has_ratio = listing.price != index::kInfinity && trade < view_.mean_prices->size();
  const bool can_compare = knows_neighborhood_ && listing.neighborhood != index::kNoId;
  Features features;
  features[kDistanceKm] = static_cast<float>(hit.distance_km);
  features[kRing] = ring_of(listing);
  features[kSameNeighborhood] = can_compare ? static_cast<float>(listing.neighborhood == neighborhood_) : NAN;
  features[kBayes] = static_cast<float>(reputation.estimate.bayes);
  features[kRatingCount] = static_cast<float>(reputation.history.count);
  features[kBetaQuantile] = static_cast<float>(reputation.estimate.beta_quantile);
  features[kBetaVariance] = static_cast<float>(reputation.estimate.beta_variance());
  features[kActivity] = static_cast<float>(hit.signals.activity);
  features[kResponseMinutes] =
      static_cast<float>(hit.provider->number(index::slot_of(schema::field_named("response_minutes"))));
  features[kCompletionRate] =
      static_cast<float>(hit.provider->number(index::slot_of(schema::field_named("completion_rate"))));
  features[kCategoryFit] = static_cast<float>(hit.signals.category);
  features[kPriceRatio] =
      has_ratio ? static_cast<float>(listing.price / (*view_.mean_prices)[trade].mean) : NAN;
  features[kHour] = hour_;
  features[kWeekday] = weekday_;
  features[kAvailability] = static_cast<float>(hit.signals.availability);
  return features;
}

}  // namespace cerca::search
