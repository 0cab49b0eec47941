#pragma once

#include "analysis/whole_searches.h"
#include "cerca/experiments.h"
#include "stats/sequential.h"
#include "text/hash.h"

namespace cerca::analysis {

inline constexpr std::size_t kNdcg = 3;  // Among the measures.

// Adds up an experiment with the user as the unit, so that a few who search a lot count no more than others.
class Scoreboard {
 public:
  // What one search gave each variant. In a split only the user's own has values; NDCG may have none.
  using Values = std::array<std::array<std::optional<double>, kMeasures>, 2>;

  explicit Scoreboard(Experiment::Kind kind) : kind_(kind) {}
  // With a weight of -1, takes back values that were added.
  void add(std::string_view user_id, const Values& values, double weight = 1);
  // A later page is no search of its own, but can raise what its first page gave. `own_side` is the user's,
  // in a split. Returns whether it was a first page.
  bool add_page(const LabeledSearch& served, std::size_t own_side);

  Comparison compare(std::size_t measure) const;
  std::size_t users(std::size_t variant) const { return static_cast<std::size_t>(means_[variant][0].count); }
  // The variant whose interval lies wholly ahead, if either's does.
  std::optional<std::size_t> winner(std::size_t measure) const;

 private:
  using ByMeasure = std::array<stats::Moments, kMeasures>;
  Experiment::Kind kind_;
  text::Map<std::array<ByMeasure, 2>> by_user_;
  std::array<ByMeasure, 2> means_;
  ByMeasure differences_;
  WholeSearches<std::array<std::uint8_t, 2>> best_labels_;
};

}  // namespace cerca::analysis
