#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace cerca::stats {

// Logistic regression on a few inputs, with one intercept for each group.
struct Logistic {
  static constexpr std::size_t kInputs = 5;

  struct Row {
    std::array<float, kInputs> inputs;
    std::uint8_t group;
    bool outcome;
  };

  explicit Logistic(std::size_t groups) : coefficients(kInputs + groups) {}

  // Newton's method, from the coefficients as they stand. Returns the greatest log-likelihood.
  double fit(std::span<const Row> rows);

  std::vector<double> coefficients;  // Of the inputs, then the intercepts.
};

}  // namespace cerca::stats
