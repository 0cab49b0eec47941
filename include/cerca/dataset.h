#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "cerca/log.h"

// The log as training sees it.
namespace cerca {

// One shown result that is fit to learn from.
struct Example {
  std::uint32_t position = 1;
  std::uint8_t label = kShown;
  float score = 0;  // These four are as in ShownResult.
  float idle_hours = 0;
  float distance_signal = 0;
  float reputation_signal = 0;
  std::uint32_t first_feature = 0;  // In its group's values.
};

// One search's examples, which always stay together.
struct ExampleGroup {
  Time time;
  std::uint64_t serial = 0;
  Sort sort = Sort::relevance;
  std::vector<Example> examples;
  std::vector<float> feature_values;
  std::size_t width = kFeatureNames.size();  // Of each example's values.
  bool is_ordered_by_words = false;

  // In the order of the dataset's features.
  std::span<const float> features(const Example& example) const {
    return std::span(feature_values).subspan(example.first_feature, width);
  }
  bool has_positive() const { return std::ranges::any_of(examples, &Example::label); }
};

// Besides those that the configuration names. Dates are like "2026-12-01..2026-12-07".
struct Exclusions {
  std::vector<std::string> providers;
  std::vector<std::string> users;
  std::vector<std::string> dates;
};

inline constexpr std::size_t kMaxFeatures = 256;
inline constexpr std::size_t kMaxFeaturesOfKeyword = 16;

struct Dataset {
  // The 15, and then each further one that some result has. Of declared fields, there are only those that
  // have `learn` now; and of a keyword's values, those that the live model takes, and the commonest.
  std::vector<std::string> features;
  std::vector<ExampleGroup> groups;
  std::size_t untrusted_searches = 0;  // They are left out.
};

// The newest searches, oldest first, up to learning.max_results results. Left out are: the exclusions;
// results past the tenth with nothing touched below them, which nobody may have seen; and all but the highest
// of one user's labels for one provider on one day, so that nobody clicks their way up.
Dataset collect_examples(const Engine& engine, const SearchHistory& history, const Exclusions& more = {});

}  // namespace cerca
