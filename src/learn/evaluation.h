#pragma once

#include "cerca/dataset.h"
#include "cerca/learning.h"
#include "forest/forest.h"

namespace cerca::learn {

// One ranker's score for each example of some groups, in order.
using Scores = std::vector<float>;

// With no scorer, the formula's as they were logged.
Scores score_examples(std::span<const ExampleGroup> groups, const forest::Scorer* scorer);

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

}  // namespace cerca::learn
