#include "stats/sequential.h"

namespace cerca::stats {
namespace {

constexpr double kAlpha = 0.05;
// The boundary is lowest after 8.2 times this many users: about 3,000.
constexpr double kMixtureUsers = 365;

Difference always_valid(double estimate, double variance, double users) {
  const double ratio = users / kMixtureUsers;
  const double half = std::sqrt(variance * (1 + 1 / ratio) * (std::log1p(ratio) - 2 * std::log(kAlpha)));
  return {estimate, estimate - half, estimate + half};
}

// With an imagined user at each extreme, so that a group in which nobody has acted yet does not look certain.
double cautious_variance(Moments sample, double least, double most) {
  sample.add(least);
  sample.add(most);
  return sample.variance_of_mean();
}

}  // namespace

std::optional<Difference> difference_of_means(Moments first, Moments second) {
  if (std::min(first.count, second.count) < kFewestUsers) return std::nullopt;
  return always_valid(second.mean() - first.mean(),
                      cautious_variance(first, 0, 1) + cautious_variance(second, 0, 1),
                      first.count + second.count);
}

std::optional<Difference> mean_of_differences(Moments differences) {
  if (differences.count < kFewestUsers) return std::nullopt;
  return always_valid(differences.mean(), cautious_variance(differences, -1, 1), differences.count);
}

bool is_lopsided(double first, double second) {
  return std::abs(first - second) > 4 * std::sqrt(first + second);
}

}  // namespace cerca::stats
