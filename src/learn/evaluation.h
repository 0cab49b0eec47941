#pragma once

#include "cerca/learning.h"
#include "forest/forest.h"
#include "learn/inputs.h"
#include "learn/position_bias.h"

namespace cerca::learn {

// One ranker's score for each example of some groups, in order.
using Scores = std::vector<float>;

// As they were logged.
Scores formula_scores(std::span<const ExampleGroup> groups);
Scores model_scores(std::span<const ExampleGroup> groups, const Inputs& inputs, const forest::Scorer& scorer);

std::array<Estimate, kNdcgDepths.size()> measure_ndcg(std::span<const ExampleGroup> groups,
                                                      const Scores& scores);

// Logged clicks favour the order that was shown, so NDCG flatters whatever is live. Among results shown at
// the same position nothing is favoured: there, does the challenger rate the chosen ones higher than the
// holder does? In standard errors, on raw scores and on scores centred within each search.
struct Lead {
  double raw;
  double centered;

  double least() const { return std::min(raw, centered); }
};

Lead lead_at_equal_positions(std::span<const ExampleGroup> groups, const Scores& challenger,
                             const Scores& holder);

// How much better the challenger predicts which of two results on a page is preferred, in standard errors. It
// sees a smaller gain than the lead does, but only between models that were trained alike.
double gain_in_prediction(std::span<const ExampleGroup> groups, const PositionBias& bias,
                          const Scores& challenger, const Scores& holder);

// For each input, by giving some results another's value.
std::vector<Preference> preferences_of(const forest::Scorer& scorer, const Inputs& inputs,
                                       std::span<const ExampleGroup> groups);

}  // namespace cerca::learn
