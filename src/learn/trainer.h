#pragma once

#include <set>

#include "learn/evaluation.h"
#include "learn/parameters.h"

namespace cerca::learn {

struct Recipe {
  std::set<FeatureGroup> groups;
  int trees = 0;
  int depth = 0;
  bool is_rough = false;  // In fewer and longer steps, which is enough to compare features by.
};

struct Trial {
  Recipe recipe;
  Model model;
  std::vector<float> importance;
};

// Fits models to a dataset, and finds by validation which features and size suit it.
class Trainer {
 public:
  // Throws if the options are bad.
  explicit Trainer(const TrainOptions& options);

  struct Split {
    const Dataset& dataset;
    std::span<const ExampleGroup> training;
    std::span<const ExampleGroup> held_out;  // The later `relevance` searches.
    std::span<const ExampleGroup> judged;    // Those of them whose order was not the words'.
  };
  struct Choice {
    Trial trial;
    std::vector<GroupTrial> groups;
    bool had_second_chance = false;  // Validation preferred it to the first that was tried.
  };
  // `allowed` are the groups that it may take, and `in_use` those that the live model does.
  Choice choose(const Split& split, std::span<const FeatureGroup> allowed,
                const std::set<FeatureGroup>& in_use);

  Trial fit(const Dataset& dataset, std::span<const ExampleGroup> groups, const Recipe& recipe);

 private:
  std::vector<GroupTrial> try_groups(const Split& split, std::set<FeatureGroup> kept,
                                     const std::set<FeatureGroup>& in_use);
  void choose_depth(const Split& split, Choice& choice);

  const TrainOptions& options_;
  Parameters parameters_;
  std::optional<int> trees_;
  std::optional<int> depth_;
  double done_ = 0;
};

Scores scores_by(const Model& model, const Dataset& dataset, std::span<const ExampleGroup> groups);

}  // namespace cerca::learn
