#pragma once

#include <optional>
#include <vector>

#include "cerca/settings.h"

namespace cerca::stats {

struct PriorsModel {
  double initial_mean = 0;
  int period_days = 0;
  double smoothing = 0;
  double median_share = 0;
  double min_weight = 0;
  double max_weight = 0;
  std::optional<double> first_load_ratings;  // Absent: no bulk load sets the priors.

  Priors initial() const { return {initial_mean, min_weight}; }
};

// The ratings of every active provider, as far as the priors need them.
class RatingCensus {
 public:
  void add(const Stars& stars);
  double ratings() const { return ratings_; }

  // The priors that this marketplace tends to. With no ratings, the mean stays `current`'s.
  Priors target(Priors current, const PriorsModel& model);

 private:
  std::vector<double> counts_;
  double ratings_ = 0;
  double star_sum_ = 0;
};

// One period's move.
Priors step_towards(Priors target, Priors current, const PriorsModel& model);

// Periods start at midnight UTC, and those of seven days on a Monday.
Time period_start(Time time, const PriorsModel& model);

}  // namespace cerca::stats
