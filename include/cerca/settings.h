#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cerca/provider.h"

namespace cerca {

inline constexpr std::size_t kMaxConfigBytes = 4 << 20;

// The whole configuration as it stood at one time. Version 0 is the defaults.
struct ConfigVersion {
  std::int64_t version = 0;
  std::optional<Time> saved_at;
  std::string json;
  std::string notice;  // What the one who saved it should know.
};

struct ConfigChange {
  std::string json;                        // A JSON merge patch over the current configuration,
  bool replace = false;                    // or over the defaults.
  std::optional<std::int64_t> if_version;  // A conflict unless this is still the current version.
};

// What a provider is assumed to be before its ratings: `weight` ratings (m) of `mean` stars (C).
struct Priors {
  double mean = 0;
  double weight = 0;

  bool operator==(const Priors&) const = default;
};

struct PriorsStep {
  enum class Cause { first_load, period };
  Cause cause{};
  Time at;
  Priors priors;
};

struct PriorsReport {
  Priors in_use;  // The learned ones, unless the configuration pins them.
  Priors learned;
  std::vector<PriorsStep> history;  // Oldest first.
};

// A place is inside if it is inside an odd number of the rings, so outlines and holes need no telling apart.
struct Neighborhood {
  std::string name;
  std::vector<std::vector<Place>> rings;
};

}  // namespace cerca
