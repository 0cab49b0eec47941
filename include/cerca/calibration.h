#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cerca/engine.h"

// The formula's constants, estimated from the marketplace's own history.
namespace cerca {

// With its 95% interval.
struct Estimated {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct AffinityEstimate {
  std::array<std::string, 2> categories;
  Estimated affinity;
  std::size_t users = 0;  // Who hired in both.
  bool is_clear = false;  // Above 0 even allowing for how many pairs were tried.
};

// In each of these three, `missing` says what it would take, and is empty when there is an estimate.
struct Affinities {
  std::size_t users = 0;  // Who hired in more than one category.
  std::vector<AffinityEstimate> pairs;
  std::string missing;
};

struct HalfLife {
  std::size_t searches = 0;
  std::optional<Estimated> hours;
  std::string missing;
};

struct StarValues {
  std::size_t occasions = 0;
  std::optional<std::array<Estimated, 5>> values;
  std::string missing;
};

struct Calibration {
  bool simulated = false;
  Affinities affinities;
  HalfLife half_life;
  StarValues star_values;
  std::string patch;  // Over the configuration; "{}" if there is nothing to propose.
};

// It changes nothing: `configure` applies the patch.
Calibration calibrate(const Engine& engine);

}  // namespace cerca
