#include "stats/logistic.h"

#include <cmath>
#include <numeric>

namespace cerca::stats {
namespace {

using Matrix = std::vector<std::vector<double>>;

// Gaussian elimination on a symmetric positive matrix, of which only the upper triangle is read.
std::vector<double> solve(Matrix a, std::vector<double> b) {
  const std::size_t size = b.size();
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    for (std::size_t row = pivot + 1; row < size; ++row) {
      const double factor = a[pivot][row] / a[pivot][pivot];
      for (std::size_t column = row; column < size; ++column) a[row][column] -= factor * a[pivot][column];
      b[row] -= factor * b[pivot];
    }
  }
  for (std::size_t row = size; row-- > 0;) {
    for (std::size_t column = row + 1; column < size; ++column) b[row] -= a[row][column] * b[column];
    b[row] /= a[row][row];
  }
  return b;
}

}  // namespace

double Logistic::fit(std::span<const Row> rows) {
  // Keeps an input that never varies, or a group with no success, from having no answer.
  constexpr double kRidge = 1e-3;
  const std::size_t size = coefficients.size();
  for (int round = 0;; ++round) {
    Matrix curvature(size, std::vector<double>(size));
    std::vector<double> slope(size);
    double likelihood = 0;
    for (const Row& row : rows) {
      const std::size_t intercept = kInputs + row.group;
      const double odds = std::inner_product(row.inputs.begin(), row.inputs.end(), coefficients.begin(),
                                             coefficients[intercept]);
      const double p = 1 / (1 + std::exp(-odds));
      const double error = (row.outcome ? 1 : 0) - p;
      const double weight = p * (1 - p);
      likelihood += std::log(row.outcome ? p : 1 - p);
      slope[intercept] += error;
      curvature[intercept][intercept] += weight;
      for (std::size_t i = 0; i < kInputs; ++i) {
        slope[i] += error * row.inputs[i];
        curvature[i][intercept] += weight * row.inputs[i];
        for (std::size_t j = i; j < kInputs; ++j) curvature[i][j] += weight * row.inputs[i] * row.inputs[j];
      }
    }
    for (std::size_t i = 0; i < size; ++i) {
      curvature[i][i] += kRidge;
      slope[i] -= kRidge * coefficients[i];
    }
    const std::vector<double> step = solve(std::move(curvature), slope);
    for (std::size_t i = 0; i < size; ++i) coefficients[i] += step[i];
    // Near the top the surface is a parabola, so what the step gains is known without another pass.
    const double gain = std::inner_product(step.begin(), step.end(), slope.begin(), 0.0) / 2;
    if (gain < 0.5 || round == 50) return likelihood + gain;
  }
}

}  // namespace cerca::stats
