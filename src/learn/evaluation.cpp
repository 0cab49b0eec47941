#include "learn/evaluation.h"

#include <map>

#include "stats/moments.h"
#include "stats/ranking.h"

namespace cerca::learn {
namespace {

// Calls `visit(group, offset)`, where `offset` is that of the group's first example among all.
void for_each_group(std::span<const ExampleGroup> groups, auto&& visit) {
  for (std::size_t offset = 0; const ExampleGroup& group : groups) {
    visit(group, offset);
    offset += group.examples.size();
  }
}

Scores centered(std::span<const ExampleGroup> groups, Scores scores) {
  for_each_group(groups, [&](const ExampleGroup& group, std::size_t offset) {
    const std::span own = std::span(scores).subspan(offset, group.examples.size());
    const float mean = std::ranges::fold_left(own, 0.0F, std::plus()) / static_cast<float>(own.size());
    for (float& score : own) score -= mean;
  });
  return scores;
}

double lead(std::span<const ExampleGroup> groups, const Scores& challenger, const Scores& holder) {
  struct Position {
    std::vector<std::size_t> searches;
    std::vector<double> labels, challenger, holder;
  };
  std::map<std::uint32_t, Position> positions;
  for_each_group(groups, [&](const ExampleGroup& group, std::size_t offset) {
    for (const Example& example : group.examples) {
      Position& position = positions[example.position];
      position.searches.push_back(static_cast<std::size_t>(&group - groups.data()));
      position.labels.push_back(example.label);
      position.challenger.push_back(challenger[offset]);
      position.holder.push_back(holder[offset++]);
    }
  });
  std::vector<double> by_search(groups.size());
  for (const auto& [number, position] : positions) {
    const double mean_label = std::ranges::fold_left(position.labels, 0.0, std::plus()) /
                              static_cast<double>(position.labels.size());
    const std::vector<double> ours = stats::percentiles(position.challenger);
    const std::vector<double> theirs = stats::percentiles(position.holder);
    for (std::size_t i = 0; i < ours.size(); ++i)
      by_search[position.searches[i]] += (position.labels[i] - mean_label) * (ours[i] - theirs[i]);
  }
  stats::Moments moments;
  for (const double value : by_search) moments.add(value);
  return moments.z();
}

}  // namespace

Scores score_examples(std::span<const ExampleGroup> groups, const forest::Scorer* scorer) {
  Scores scores;
  std::vector<float> rows;
  for (const ExampleGroup& group : groups) {
    for (const Example& example : group.examples) {
      scores.push_back(example.score);
      rows.append_range(group.features(example));
    }
  }
  if (scorer != nullptr) scorer->score({rows, feature_table().size()}, scores);
  // Sorting needs an order, and a broken live model deserves to lose.
  std::ranges::replace_if(scores, [](float score) { return !std::isfinite(score); }, 0.0F);
  return scores;
}

std::array<Estimate, kNdcgDepths.size()> measure_ndcg(std::span<const ExampleGroup> groups,
                                                      const Scores& scores) {
  std::array<stats::Moments, kNdcgDepths.size()> moments;
  for_each_group(groups, [&](const ExampleGroup& group, std::size_t offset) {
    std::vector<std::uint8_t> labels(group.examples.size());
    std::ranges::transform(group.examples, labels.begin(), &Example::label);
    labels = stats::in_order_of(std::span(scores).subspan(offset, labels.size()), labels);
    for (std::size_t i = 0; i < moments.size(); ++i) {
      if (const auto value = stats::ndcg(labels, kNdcgDepths[i])) moments[i].add(*value);
    }
  });
  std::array<Estimate, kNdcgDepths.size()> estimates;
  std::ranges::transform(moments, estimates.begin(), [](const stats::Moments& m) {
    return Estimate{m.mean(), stats::kZ95 * std::sqrt(m.variance_of_mean())};
  });
  return estimates;
}

Lead lead_at_equal_positions(std::span<const ExampleGroup> groups, const Scores& challenger,
                             const Scores& holder) {
  return {lead(groups, challenger, holder),
          lead(groups, centered(groups, challenger), centered(groups, holder))};
}

}  // namespace cerca::learn
