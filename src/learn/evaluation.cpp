#include "learn/evaluation.h"

#include <boost/math/tools/minima.hpp>
#include <map>
#include <ranges>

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

// The loss that LambdaMART learns by, without its weights for places.
double pairwise_loss(const ExampleGroup& group, const PositionBias& bias, std::span<const float> scores,
                     double scale) {
  double loss = 0;
  for (const auto& [chosen, its_score] : std::views::zip(group.examples, scores)) {
    if (chosen.label == kShown) continue;
    for (const auto& [other, other_score] : std::views::zip(group.examples, scores)) {
      if (other.label < chosen.label)
        loss += (chosen.label - other.label) *
                std::log1p(std::exp(scale * (other_score - its_score) + bias.of(other) - bias.of(chosen)));
    }
  }
  return loss;
}

// For each search. Only the order of scores matters to users, so they are taken at the scale that suits them
// best.
std::vector<double> least_losses(std::span<const ExampleGroup> groups, const PositionBias& bias,
                                 const Scores& scores) {
  std::vector<double> losses;
  const auto total_at = [&](double scale) {
    losses.clear();
    for_each_group(groups, [&](const ExampleGroup& group, std::size_t offset) {
      losses.push_back(pairwise_loss(group, bias, std::span(scores).subspan(offset), scale));
    });
    return std::ranges::fold_left(losses, 0.0, std::plus());
  };
  constexpr int kBitsOfPrecision = 8;
  const double best = boost::math::tools::brent_find_minima(total_at, 0.0, 2.0, kBitsOfPrecision).first;
  total_at(best);
  return losses;
}

// A feature that is either 1 or missing is a yes or a no.
float comparable(float value, bool is_flag) { return is_flag && std::isnan(value) ? 0 : value; }

}  // namespace

Scores formula_scores(std::span<const ExampleGroup> groups) {
  return {std::from_range, groups | std::views::transform(&ExampleGroup::examples) | std::views::join |
                               std::views::transform(&Example::score)};
}

Scores model_scores(std::span<const ExampleGroup> groups, const Inputs& inputs,
                    const forest::Scorer& scorer) {
  std::vector<float> rows;
  for (const ExampleGroup& group : groups) {
    for (const Example& example : group.examples) inputs.append_row(group.features(example), rows);
  }
  Scores scores(rows.size() / inputs.size());
  scorer.score({rows, inputs.size()}, scores);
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

double gain_in_prediction(std::span<const ExampleGroup> groups, const PositionBias& bias,
                          const Scores& challenger, const Scores& holder) {
  stats::Moments gains;
  for (const auto [after, before] :
       std::views::zip(least_losses(groups, bias, challenger), least_losses(groups, bias, holder)))
    gains.add(before - after);
  return gains.z();
}

std::vector<Preference> preferences_of(const forest::Scorer& scorer, const Inputs& inputs,
                                       std::span<const ExampleGroup> groups) {
  constexpr std::size_t kLatestSearches = 2000;
  const std::size_t width = inputs.size();
  std::vector<float> rows;
  for (const ExampleGroup& group : groups.last(std::min(groups.size(), kLatestSearches))) {
    for (const Example& example : group.examples | std::views::take(10))
      inputs.append_row(group.features(example), rows);
  }
  const std::size_t count = rows.size() / width;
  Scores scores(count);
  scorer.score({rows, width}, scores);

  std::vector<Preference> preferences;
  for (std::size_t input = 0; input < width; ++input) {
    const auto is_yes_or_missing = [&](std::size_t row) {
      return rows[row * width + input] == 1 || std::isnan(rows[row * width + input]);
    };
    const bool is_flag = std::ranges::all_of(std::views::iota(0UZ, count), is_yes_or_missing);
    std::vector<std::size_t> with_value;
    for (std::size_t row = 0; row < count; ++row) {
      if (is_flag || !std::isnan(rows[row * width + input])) with_value.push_back(row);
    }
    std::vector<float> changed = rows;
    for (const auto& [row, donor] : std::views::zip(with_value, with_value | std::views::reverse))
      changed[row * width + input] = rows[donor * width + input];
    Scores rescored(count);
    scorer.score({changed, width}, rescored);
    double with_the_value = 0;
    double in_all = 0;
    for (const std::size_t row : with_value) {
      const bool has_risen =
          comparable(changed[row * width + input], is_flag) > comparable(rows[row * width + input], is_flag);
      with_the_value += (has_risen ? 1.0 : -1.0) * (rescored[row] - scores[row]);
      in_all += std::abs(rescored[row] - scores[row]);
    }
    preferences.push_back(std::abs(with_the_value) <= 0.6 * in_all ? Preference::mixed
                          : with_the_value > 0                     ? Preference::higher
                                                                   : Preference::lower);
  }
  return preferences;
}

}  // namespace cerca::learn
