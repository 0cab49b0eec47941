#pragma once

#include <algorithm>
#include <chrono>
#include <random>

namespace cerca::google {

// Pauses from 0.1 s to 60 s, uneven so that replicas do not all come back at once.
class Backoff {
 public:
  std::chrono::milliseconds next() {
    const double pause_ms = longest_ms_ * std::uniform_real_distribution(0.5, 1.0)(random_);
    longest_ms_ = std::min(longest_ms_ * 1.5, 60'000.0);
    return std::chrono::milliseconds(static_cast<int>(pause_ms));
  }

 private:
  double longest_ms_ = 200;
  std::minstd_rand random_{std::random_device()()};
};

}  // namespace cerca::google
