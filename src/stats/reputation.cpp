#include "stats/reputation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/distributions.h"

namespace cerca::stats {
namespace {

double wilson_lower_bound(double share, double count, double z) {
  const double spread = z * std::sqrt(share * (1 - share) / count + z * z / (4 * count * count));
  return std::max(0.0, (share + z * z / (2 * count) - spread) / (1 + z * z / count));
}

}  // namespace

History summarize(const Stars& stars, const ReputationModel& model) {
  const double count = rating_count(stars);
  const double successes = std::inner_product(stars.begin(), stars.end(), model.star_values.begin(), 0.0);
  // Rounded, so that histories that are equal on paper tie exactly and go by id.
  return {count, mean_rating(stars).value_or(0), std::min(count, std::round(successes * 1e9) / 1e9)};
}

Reputation reputation(const History& history, Priors priors, const ReputationModel& model) {
  const auto [count, mean, successes] = history;
  const double prior_share =
      std::clamp(priors.mean / 5, model.prior_share_margin, 1 - model.prior_share_margin);
  Reputation result;
  result.bayes = (count * mean + priors.weight * priors.mean) / (count + priors.weight);
  result.alpha = priors.weight * prior_share + successes;
  result.beta = priors.weight * (1 - prior_share) + count - successes;
  result.beta_quantile = beta_quantile(result.alpha, result.beta, model.quantile);

  double expected = result.value = result.bayes / 5;
  if (model.estimator == Estimator::beta) {
    result.value = result.beta_quantile;
    expected = result.alpha / (result.alpha + result.beta);
  } else if (model.estimator == Estimator::wilson && count >= model.wilson_min_ratings) {
    result.value = wilson_lower_bound(successes / count, count, model.wilson_z);
  }
  result.gate = expected >= model.gate_threshold ? 1 : expected / model.gate_threshold;
  return result;
}

}  // namespace cerca::stats
