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

// Three rounds, each of searches by the same users and then training, in the simulation's own Cali.
struct Rounds {
  Taste taste = Taste::returning;
  std::uint64_t seed = 1;
  std::string feature_groups;  // The setting learning.features, if not its default.
  // Instead of `train`, LightGBM is run once a round on all features with the specification's own settings.
  bool by_hand = false;
  std::size_t searches = 18'000;
  std::size_t users = 1500;
};

struct RoundsResult {
  Forecast forecast;
  std::unique_ptr<Simulation> simulation;
};

RoundsResult learn_in_rounds(const Rounds& rounds);

// 250 unrated providers join the 5,000, and 2,000 searches follow. Of the hires in which a user took a
// provider for the first time, returns the share that went to those. They then leave.
double newcomers_share(Simulation& simulation, const Rounds& rounds);

struct Collusion {
  int friends = 0;
  int in_first_three = 0;
  std::size_t lowest_start = 0;  // Of those: the lowest place, from 1, at which any began.
  double places_gained = 0;      // In the mean.
};

// For each of some mediocre providers in turn, ten users click and make contact, on pages that they have
// narrowed to put it last, under its best rivals. They are then erased.
Collusion collude(Simulation& simulation, int friends);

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
