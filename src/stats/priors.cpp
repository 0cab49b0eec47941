#include "stats/priors.h"

#include <algorithm>

#include "stats/quantile.h"

namespace cerca::stats {

void RatingCensus::add(const Stars& stars) {
  const double count = counts_.emplace_back(rating_count(stars));
  ratings_ += count;
  star_sum_ += count * mean_rating(stars).value_or(0);
}

Priors RatingCensus::target(Priors current, const PriorsModel& model) {
  std::ranges::sort(counts_);
  const double median = counts_.empty() ? 0 : quantile_of(counts_, 0.5);
  return {ratings_ > 0 ? star_sum_ / ratings_ : current.mean,
          std::clamp(model.median_share * median, model.min_weight, model.max_weight)};
}

Priors step_towards(Priors target, Priors current, const PriorsModel& model) {
  return {current.mean + model.smoothing * (target.mean - current.mean), target.weight};
}

Time period_start(Time time, const PriorsModel& model) {
  using namespace std::chrono;
  constexpr sys_days kFirstMonday = 1900y / January / 1;
  const days elapsed = floor<days>(time) - kFirstMonday;
  return kFirstMonday + elapsed - elapsed % model.period_days;
}

}  // namespace cerca::stats
