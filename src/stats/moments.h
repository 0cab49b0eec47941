#pragma once

#include <algorithm>
#include <cmath>

namespace cerca::stats {

inline constexpr double kZ95 = 1.959964;

// A sample's mean and its uncertainty.
struct Moments {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void add(double value, double weight = 1) {
    count += weight;
    sum += weight * value;
    squares += weight * value * value;
  }

  double mean() const { return count > 0 ? sum / count : 0; }
  double variance_of_mean() const {
    return count > 1 ? std::max(0.0, squares - sum * mean()) / (count - 1) / count : 0;
  }
  // How many standard errors the mean is above 0.
  double z() const { return variance_of_mean() > 0 ? mean() / std::sqrt(variance_of_mean()) : 0; }
};

}  // namespace cerca::stats
