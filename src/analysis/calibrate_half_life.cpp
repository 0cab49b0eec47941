// The half-life whose activity signal best predicts clicks, given the other signals and the position.
#include <fmt/format.h>

#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/toms748_solve.hpp>

#include "analysis/calibration.h"
#include "stats/logistic.h"

namespace cerca::analysis {
namespace {

constexpr std::size_t kPositions = 10;
constexpr std::size_t kFewestSearches = 10'000;
constexpr std::size_t kUsualSearches = 40'000;
// Half-lives are tried from an hour to about three months, as powers of two.
constexpr double kLeastExponent = 0;
constexpr double kGreatestExponent = 11;
// Falls of the log-likelihood: half of chi-squared's 95% point, and a fall that chance hardly ever gives.
constexpr double kIntervalFall = 1.9207;
constexpr double kClearFall = 8;

class Profile {
 public:
  explicit Profile(std::span<const ExampleGroup> groups) {
    for (const ExampleGroup& group : groups) {
      for (const Example& example : group.examples) {
        if (example.position > kPositions || group.is_ordered_by_words) continue;
        const std::span<const float> features = group.features(example);
        rows_.push_back(
            {{0, example.distance_signal, example.reputation_signal,
              features[feature_position("category_fit")], features[feature_position("availability")]},
             static_cast<std::uint8_t>(example.position - 1),
             example.label > 0});
        idle_hours_.push_back(std::isnan(example.idle_hours) ? INFINITY : example.idle_hours);
      }
    }
    without_activity = model_.fit(rows_);
  }

  double at(double exponent) {
    const auto per_hour = static_cast<float>(-std::exp2(-exponent));
    for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i].inputs[0] = std::exp2(idle_hours_[i] * per_hour);
    const double likelihood = model_.fit(rows_);
    // That the idle are liked better is no half-life.
    return model_.coefficients[0] > 0 ? likelihood : without_activity;
  }

  double without_activity;

 private:
  std::vector<stats::Logistic::Row> rows_;
  std::vector<float> idle_hours_;
  stats::Logistic model_{kPositions};
};

}  // namespace

HalfLife estimate_half_life(std::span<const ExampleGroup> groups) {
  HalfLife result{groups.size()};
  if (groups.size() < kFewestSearches) {
    result.missing = fmt::format("at least {} more searches; a close estimate usually takes {}",
                                 kFewestSearches - groups.size(), kUsualSearches);
    return result;
  }
  Profile profile(groups);
  const auto [best, negated_peak] = boost::math::tools::brent_find_minima(
      [&](double exponent) { return -profile.at(exponent); }, kLeastExponent, kGreatestExponent, 9);
  const auto above_edge = [&, peak = -negated_peak](double exponent) {
    return profile.at(exponent) - peak + kIntervalFall;
  };
  const double at_least = above_edge(kLeastExponent);
  const double at_greatest = above_edge(kGreatestExponent);
  if (-negated_peak - profile.without_activity < kClearFall || at_least >= 0 || at_greatest >= 0) {
    result.missing = "more searches: how recently a provider was active has no clear effect on clicks so far";
    return result;
  }
  const auto edge_between = [&](double low, double high, double at_low, double at_high) {
    std::uintmax_t rounds = 20;
    const auto [from, to] = boost::math::tools::toms748_solve(
        above_edge, low, high, at_low, at_high, [](double a, double b) { return b - a < 0.02; }, rounds);
    return std::exp2((from + to) / 2);
  };
  result.hours = {std::exp2(best), edge_between(kLeastExponent, best, at_least, kIntervalFall),
                  edge_between(best, kGreatestExponent, kIntervalFall, at_greatest)};
  return result;
}

}  // namespace cerca::analysis
