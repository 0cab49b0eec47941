#pragma once

#include "cerca/dataset.h"

namespace cerca::learn {

// People click what is on top. Starting each row from its position's log click rate leaves the trees only
// what position does not explain.
class PositionBias {
 public:
  explicit PositionBias(std::span<const ExampleGroup> groups);

  double of(const Example& example) const { return log_rates_[index_of(example)]; }

 private:
  static constexpr std::size_t kPositions = 30;
  static std::size_t index_of(const Example& example) {
    return std::min<std::size_t>(example.position, kPositions) - 1;
  }

  std::vector<double> log_rates_;
};

}  // namespace cerca::learn
