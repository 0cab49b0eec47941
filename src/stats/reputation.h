#pragma once

#include <optional>

#include "cerca/provider.h"
#include "cerca/settings.h"

namespace cerca::stats {

enum class Estimator { beta, bayes, wilson };

struct ReputationModel {
  Estimator estimator{};
  Stars star_values{};  // φ: how much of a success each number of stars is.
  double quantile = 0;
  double prior_share_margin = 0;  // Keeps the prior's share of successes away from 0 and 1.
  double gate_threshold = 0;
  double wilson_z = 0;
  double wilson_min_ratings = 0;

  bool operator==(const ReputationModel&) const = default;
};

// All that the model needs to know of a provider's ratings.
struct History {
  double count = 0;
  double mean = 0;  // 0 when unrated.
  double successes = 0;

  bool operator==(const History&) const = default;
};

History summarize(const Stars& stars, const ReputationModel& model);

struct Reputation {
  double value = 0;
  double gate = 1;
  double bayes = 0;  // In stars.
  double alpha = 0;  // Of the Beta posterior.
  double beta = 0;
  double beta_quantile = 0;

  double beta_variance() const {
    return alpha * beta / ((alpha + beta) * (alpha + beta) * (alpha + beta + 1));
  }
};

Reputation reputation(const History& history, Priors priors, const ReputationModel& model);

}  // namespace cerca::stats
