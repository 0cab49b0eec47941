#pragma once

#include <array>

#include "cerca/search.h"

namespace cerca::stats {

struct DistanceCurve {
  enum class Kind { gaussian, linear };
  Kind kind{};
  double sigmas_per_radius = 0;
};

struct ActivityCurve {
  enum class Kind { exponential, step };
  Kind kind{};
  double half_life_hours = 0;
  std::array<double, 4> step_hours{};
  std::array<double, 5> step_values{};  // Never rising, or the newest member would not bound a block.
};

// The query-time constants of the score. formula-inl.h computes it.
struct Formula {
  Signals weights;
  double radius_km = 0;
  DistanceCurve distance;
  ActivityCurve activity;
};

}  // namespace cerca::stats
