#pragma once

#include <algorithm>
#include <span>

namespace cerca::stats {

// Interpolates between the two nearest values. `sorted` is not empty.
inline double quantile_of(std::span<const double> sorted, double probability) {
  const double position = probability * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const double above = sorted[std::min(below + 1, sorted.size() - 1)];
  return sorted[below] + (position - static_cast<double>(below)) * (above - sorted[below]);
}

}  // namespace cerca::stats
