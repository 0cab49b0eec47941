#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cerca/engine.h"

// Two ways of ranking, compared on real users.
namespace cerca {

struct Variant {
  std::string name;
  std::string patch;  // Over the configuration.
};

// The numbers of its enumerations are stored.
struct Experiment {
  enum class Kind { split, interleave };
  std::string name;
  Kind kind = Kind::split;
  Event::Type metric = Event::Type::contact;
  std::array<Variant, 2> variants;  // The control first.
  Time started_at;
  std::optional<Time> stopped_at;
};

// Returns what whoever starts it should know. One experiment runs at a time.
std::vector<std::string> start_experiment(Engine& engine, Experiment experiment);
// With `adopted`, that variant becomes the configuration in the same commit.
void stop_experiment(Engine& engine, const std::string& name, const std::optional<std::string>& adopted = {});
// Stops it, and adopts the variant named or else the winner. Returns which.
std::string adopt_variant(Engine& engine, const std::string& name, const std::string& variant = {});

Experiment find_experiment(const Engine& engine, const std::string& name);
// The newest first.
std::vector<Experiment> list_experiments(const Engine& engine);

// Click, contact and hire rates, and NDCG@5.
inline constexpr std::size_t kMeasures = 4;

// With a 95% interval that holds however often one looks.
struct Difference {
  double estimate;
  double low;
  double high;
};

struct Comparison {
  std::array<double, 2> means{};         // Over users, of each user's mean over searches.
  std::optional<Difference> difference;  // The second variant less the control.
};

struct Checkpoint {
  Time at;
  std::size_t users;
  Difference difference;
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

}  // namespace cerca
