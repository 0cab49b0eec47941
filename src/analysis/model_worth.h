#pragma once

#include "analysis/scoreboard.h"
#include "cerca/report.h"

namespace cerca::analysis {

// Compares the users whom learning.holdout keeps on the formula with the rest.
class HoldoutTally {
 public:
  void add(const LabeledSearch& served);
  // Nothing if no search was on either side.
  std::optional<ModelWorth> worth() const;

 private:
  Scoreboard board_{Experiment::Kind::split};
  std::array<std::size_t, 2> searches_{};
};

}  // namespace cerca::analysis
