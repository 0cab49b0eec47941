#pragma once

#include "search/plan.h"

namespace cerca::search {

// Positions in Features.
enum Feature : std::uint8_t {
  kDistanceKm,
  kRing,
  kSameNeighborhood,
  kBayes,
  kRatingCount,
  kBetaQuantile,
  kBetaVariance,
  kActivity,
  kResponseMinutes,
  kCompletionRate,
  kCategoryFit,
  kPriceRatio,
  kHour,
  kWeekday,
  kAvailability,
};

// The one source of features, for the model, the log and explanations.
class FeatureMaker {
 public:
  FeatureMaker(const View& view, const SearchRequest& request, Time at);

  Features of(const index::Hit& hit) const;
  geo::Cell user_cell() const { return user_cell_; }

 private:
  float ring_of(const index::IndexedListing& listing) const;

  const View& view_;
  geo::Cell user_cell_;
  bool knows_neighborhood_;
  index::Id neighborhood_;
  float hour_;
  float weekday_;
};

}  // namespace cerca::search
