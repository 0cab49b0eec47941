#include "analysis/calibration.h"

#include <fmt/format.h>

#include "studies/studies.h"

namespace cerca::studies {
namespace {

using analysis::Hire;

void tally(Coverage& coverage, const Estimated& estimate, double truth, double width, int seeds) {
  coverage.covered += estimate.low <= truth && truth <= estimate.high ? 1 : 0;
  coverage.mean_width += width / seeds;
}

}  // namespace

// Ten categories are hired in independently, but for the first two: one comes with the other twice as often
// as chance would have it, which is an affinity of 0.25.
Coverage affinity_coverage(int seeds) {
  Coverage coverage;
  for (int seed = 0; seed < seeds; ++seed) {
    std::mt19937_64 random(seed);
    std::uniform_real_distribution uniform;
    std::vector<Hire> hires;
    for (int user = 0; user < 10'000; ++user) {
      bool has_first = false;
      for (int category = 0; category < 10; ++category) {
        const double usual = 0.2 - 0.015 * category;
        const double chance = category != 1 ? usual
                              : has_first   ? 2 * usual
                                            : usual * (1 - 2 * 0.2) / (1 - 0.2);
        if (uniform(random) >= chance) continue;
        has_first = has_first || category == 0;
        hires.push_back({std::to_string(user), "p", fmt::format("c{}", category)});
      }
    }
    const AffinityEstimate top = analysis::estimate_affinities(hires, 0.5).pairs.at(0);
    if (std::ranges::is_permutation(top.categories, std::array<std::string, 2>{"c0", "c1"})) {
      tally(coverage, top.affinity, 0.25, top.affinity.high - top.affinity.low, seeds);
    }
  }
  return coverage;
}

std::array<Coverage, 3> star_value_coverage(int seeds) {
  constexpr Stars kTruth{0, 0.2, 0.45, 0.75, 1};
  std::array<Coverage, 3> coverage;
  for (int seed = 0; seed < seeds; ++seed) {
    std::mt19937_64 random(seed);
    std::discrete_distribution<std::size_t> star_of({8, 5, 8, 22, 57});
    std::vector<Hire> hires;
    for (int user = 0; user < 10'000; ++user) {
      const std::size_t star = star_of(random);
      const bool returns = std::uniform_real_distribution()(random) < 0.05 + 0.65 * kTruth[star];
      hires.push_back({std::to_string(user), "first", "aseo", kEnd, static_cast<double>(star + 1)});
      hires.push_back(
          {std::to_string(user), returns ? "first" : "other", "aseo", kEnd + std::chrono::days(9)});
    }
    const auto values = analysis::estimate_star_values(hires).values.value();
    for (std::size_t i = 0; i < 3; ++i)
      tally(coverage[i], values[i + 1], kTruth[i + 1], values[i + 1].high - values[i + 1].low, seeds);
  }
  return coverage;
}

// Pages are ranked with a half-life of 48 hours, and customers click by one of 20.
Coverage half_life_coverage(int seeds) {
  constexpr double kTruth = 20;
  Coverage coverage;
  for (int seed = 0; seed < seeds; ++seed) {
    std::mt19937_64 random(seed);
    std::uniform_real_distribution<float> uniform;
    std::vector<ExampleGroup> groups(40'000);
    for (ExampleGroup& group : groups) {
      std::array<Example, 20> candidates;
      // Two rows, which the examples share: one who is not available, and one who is.
      group.feature_values.resize(2 * kFeatureNames.size());
      group.feature_values[kFeatureNames.size() + feature_position("availability")] = 1;
      for (Example& example : candidates) {
        example = {.idle_hours = std::lognormal_distribution(3.7F, 1.7F)(random),
                   .distance_signal = uniform(random),
                   .reputation_signal = uniform(random)};
        example.first_feature = uniform(random) < 0.5F ? 0 : kFeatureNames.size();
        example.score = 0.3F * example.distance_signal + 0.25F * example.reputation_signal +
                        0.2F * std::exp2(-example.idle_hours / 48);
      }
      std::ranges::sort(candidates, std::greater(), &Example::score);
      for (std::uint32_t position = 1; position <= 10; ++position) {
        Example& example = group.examples.emplace_back(candidates[position - 1]);
        const double odds = -2.5 - std::log(position) + example.distance_signal + example.reputation_signal +
                            0.6 * std::exp2(-example.idle_hours / kTruth);
        example.position = position;
        example.label = uniform(random) < 1 / (1 + std::exp(-odds)) ? kClick : kShown;
      }
    }
    if (const auto hours = analysis::estimate_half_life(groups).hours)
      tally(coverage, *hours, kTruth, std::sqrt(hours->high / hours->low), seeds);
  }
  return coverage;
}

}  // namespace cerca::studies
