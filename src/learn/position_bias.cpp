#include "learn/position_bias.h"

#include "stats/moments.h"
#include "stats/ranking.h"

namespace cerca::learn {

PositionBias::PositionBias(std::span<const ExampleGroup> groups) {
  std::vector<stats::Moments> clicks(kPositions);
  for (const ExampleGroup& group : groups) {
    // Whoever types a name takes the first result because it is the one, and not because it is first.
    if (group.is_ordered_by_words) continue;
    for (const Example& example : group.examples) clicks[index_of(example)].add(example.label > 0 ? 1 : 0);
  }
  std::vector<double> negated_rates;
  std::vector<double> weights;
  for (const stats::Moments& position : clicks) {
    negated_rates.push_back(-(position.sum + 0.5) / (position.count + 100));
    weights.push_back(position.count + 1);
  }
  log_rates_ = stats::monotone_fit(negated_rates, weights);
  for (double& value : log_rates_) value = std::log(-value);
}

}  // namespace cerca::learn
