#include <algorithm>
#include <cmath>
#include <numeric>

#include "cerca/provider.h"
#include "text/check.h"

namespace cerca {

Stars stars_from_mean(double mean, double count) {
  text::check_range("rating_count", count, 0, 1e9);
  Stars stars{};
  if (count == 0) return stars;
  text::check_range("rating", mean, 1, 5);
  const int below = std::min(static_cast<int>(mean), 4);
  stars[below] = count * (mean - below);
  stars[below - 1] = count - stars[below];
  return stars;
}

double rating_count(const Stars& stars) {
  const double count = std::accumulate(stars.begin(), stars.end(), 0.0);
  // Spreading leaves dust: ten ratings must not count as 9.999999999999998.
  return std::abs(count - std::round(count)) < 1e-6 ? std::round(count) : count;
}

std::optional<double> mean_rating(const Stars& stars) {
  const double count = rating_count(stars);
  if (count == 0) return std::nullopt;
  const double sum = stars[0] + 2 * stars[1] + 3 * stars[2] + 4 * stars[3] + 5 * stars[4];
  // Likewise a mean of 4.3 must pass a filter at 4.3.
  return std::round(sum / count * 1e12) / 1e12;
}

}  // namespace cerca
