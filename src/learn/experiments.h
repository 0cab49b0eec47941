#pragma once

#include "cerca/engine.h"
#include "engine/records.h"
#include "stats/sequential.h"
#include "text/hash.h"

namespace cerca::learn {

using engine::Experiment;

// Returns what whoever starts it should know. One experiment runs at a time.
std::vector<std::string> start_experiment(Engine& engine, Experiment experiment);
void stop_experiment(Engine& engine, const std::string& name);
// Stops it, and makes a variant the configuration: the winner, unless another is named. Returns which.
std::string adopt_variant(Engine& engine, const std::string& name, std::string variant);
Experiment find_experiment(const Engine& engine, const std::string& name);
std::vector<Experiment> list_experiments(const Engine& engine);

// Click, contact and hire rates, and NDCG@5.
inline constexpr std::size_t kMeasures = 4;
inline constexpr std::size_t kNdcg = 3;

struct Comparison {
  std::array<double, 2> means{};                // Over users, of each user's mean over searches.
  std::optional<stats::Difference> difference;  // The second variant less the control.
};

// Adds up an experiment with the user as the unit, so that a few who search a lot count no more than others.
class Scoreboard {
 public:
  // What one search gave each variant. In a split only the user's own has values; NDCG may have none.
  using Values = std::array<std::array<std::optional<double>, kMeasures>, 2>;

  explicit Scoreboard(Experiment::Kind kind) : kind_(kind) {}

  void add(std::string_view user_id, const Values& values);
  Comparison compare(std::size_t measure) const;
  std::size_t users(std::size_t variant) const { return static_cast<std::size_t>(means_[variant][0].count); }
  // The variant whose interval lies wholly ahead, if either's does.
  std::optional<std::size_t> winner(std::size_t measure) const;

 private:
  using ByMeasure = std::array<stats::Moments, kMeasures>;

  Experiment::Kind kind_;
  text::Map<std::array<ByMeasure, 2>> by_user_;
  std::array<ByMeasure, 2> means_;
  ByMeasure differences_;
};

struct Checkpoint {
  Time at;
  std::size_t users;
  stats::Difference difference;
};

struct ExperimentResult {
  Experiment experiment;
  bool simulated = false;
  std::array<std::size_t, 2> users{};
  std::array<std::size_t, 2> searches{};
  std::array<Comparison, kMeasures> measures;
  std::string verdict;  // A variant's name, or "undecided".
  std::vector<std::string> warnings;
  std::vector<Checkpoint> timeline;  // Of the experiment's own metric.
};

ExperimentResult evaluate_experiment(const Engine& engine, const std::string& name);

}  // namespace cerca::learn
