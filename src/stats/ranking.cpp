#include "stats/ranking.h"

#include <algorithm>
#include <cmath>

#include "stats/moments.h"

namespace cerca::stats {

double discounted_gain(std::uint8_t label, std::size_t position) {
  return label == 0 ? 0 : ((1 << label) - 1) / std::log2(static_cast<double>(position) + 2);
}

double ideal_dcg(std::span<const std::uint8_t> labels, std::size_t depth) {
  double sum = 0;
  std::size_t position = 0;
  for (std::uint8_t label = labels.empty() ? 0 : std::ranges::max(labels); label > 0; --label) {
    for (auto count = std::ranges::count(labels, label); count > 0 && position < depth; --count)
      sum += discounted_gain(label, position++);
  }
  return sum;
}

std::optional<double> ndcg(std::span<const std::uint8_t> labels, std::size_t depth) {
  const double ideal = ideal_dcg(labels, depth);
  if (ideal == 0) return std::nullopt;
  double sum = 0;
  for (std::size_t i = 0; i < std::min(depth, labels.size()); ++i) sum += discounted_gain(labels[i], i);
  return sum / ideal;
}

std::vector<std::uint8_t> in_order_of(std::span<const float> scores, std::span<const std::uint8_t> labels) {
  std::vector<std::pair<float, std::uint8_t>> pairs(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) pairs[i] = {-scores[i], labels[i]};
  std::ranges::sort(pairs);
  std::vector<std::uint8_t> ordered(labels.size());
  std::ranges::transform(pairs, ordered.begin(), [](const auto& pair) { return pair.second; });
  return ordered;
}

std::vector<double> percentiles(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> shares(values.size());
  std::ranges::transform(values, shares.begin(), [&](double value) {
    const auto equal = std::ranges::equal_range(sorted, value);
    return (static_cast<double>(equal.begin() - sorted.begin()) + static_cast<double>(equal.size()) / 2) /
           static_cast<double>(sorted.size());
  });
  return shares;
}

// Pools neighbours that are out of order.
std::vector<double> monotone_fit(std::span<const double> values, std::span<const double> weights) {
  std::vector<std::pair<Moments, std::size_t>> pools;
  for (std::size_t i = 0; i < values.size(); ++i) {
    pools.emplace_back(Moments(), 1).first.add(values[i], weights[i]);
    while (pools.size() > 1 && pools.end()[-2].first.mean() > pools.back().first.mean()) {
      const auto [last, size] = pools.back();
      pools.pop_back();
      pools.back().first.add(last.mean(), last.count);
      pools.back().second += size;
    }
  }
  std::vector<double> fitted;
  for (const auto& [pool, size] : pools) fitted.insert(fitted.end(), size, pool.mean());
  return fitted;
}

}  // namespace cerca::stats
