#pragma once

#include "cerca/calibration.h"
#include "cerca/dataset.h"

// Each estimate by itself.
namespace cerca::analysis {

struct Hire {
  std::string user_id;
  std::string provider_id;
  std::string category;
  Time at;
  std::optional<double> stars;
};

// Hires are in order of user, then of time.
Affinities estimate_affinities(std::span<const Hire> hires, double greatest);
StarValues estimate_star_values(std::span<const Hire> hires);
HalfLife estimate_half_life(std::span<const ExampleGroup> groups);

}  // namespace cerca::analysis
