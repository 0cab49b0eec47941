#pragma once

#include "cerca/simulation.h"
#include "learn/booster.h"

// Seeded simulations with a known truth, which say whether the statistics keep their promises.
namespace cerca::studies {

inline constexpr Time kEnd = std::chrono::sys_days(std::chrono::year(2026) / 12 / 1);

struct LearningRun {
  double possible_ratio = 0;  // Hires in the best order, over the formula's.
  bool promoted = false;
  double share_of_gain = 0;
  double second_share_of_gain =
      0;  // After training again on as many more searches, served by what was then live.
};

LearningRun learn_once(Taste taste, std::uint64_t seed, std::size_t searches, bool second_round);

// Made-up examples whose labels depend on many features, some of them missing, for training deep trees on.
std::vector<ExampleGroup> random_groups(std::size_t count, std::uint64_t seed);

// The share of `runs` splits that name a winner at some look, with a look after every 100 users.
double share_decided(int runs, int users, std::array<double, 2> contact_rates, bool few_search_most);

// Searches until the real engine's experiment names a winner, for a small change of weights; `most` if it
// never does.
std::size_t searches_to_verdict(bool interleave, std::uint64_t seed, std::size_t most);

struct Coverage {
  int covered = 0;
  double mean_width = 0;  // For the half-life, of the interval's ends as a factor about the estimate.
};

Coverage affinity_coverage(int seeds);
std::array<Coverage, 3> star_value_coverage(int seeds);
Coverage half_life_coverage(int seeds);

struct NewcomerRun {
  double share_hired = 0;
  double mean_days_to_first_hire = 0;  // Those never hired count as the whole 60 days.
  std::size_t hires = 0;
};

NewcomerRun follow_newcomers(bool explores, std::uint64_t seed, std::size_t searches);

}  // namespace cerca::studies
