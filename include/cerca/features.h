#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

// What a model sees of a result.
namespace cerca {

struct FeatureInfo {
  // Training never lets a model go against a known direction.
  enum class Direction { lower_is_better = -1, unknown = 0, higher_is_better = 1 };
  std::string_view name;
  Direction direction;
  float usual_most;  // Values run from 0 to about this.
  bool may_be_missing;
};

// Every feature. A later release may add to the end, but never reorders them.
std::span<const FeatureInfo> feature_table();

// Throws if there is none.
const FeatureInfo& feature_named(std::string_view name);

// One result's values, in the order of the table. A missing value is NaN.
using Features = std::vector<float>;

// The table begins with the specification's 15, which are also the inputs of a model that names none.
inline constexpr std::array<std::string_view, 15> kFeatureNames{
    "distance_km",   "ring",     "same_neighborhood", "bayes",           "rating_count", "beta_quantile",
    "beta_variance", "activity", "response_minutes",  "completion_rate", "category_fit", "price_ratio",
    "hour",          "weekday",  "availability"};

// Of one of those 15. A wrong name does not compile.
consteval std::size_t feature_position(std::string_view name) {
  std::size_t position = 0;
  while (kFeatureNames.at(position) != name) ++position;
  return position;
}

}  // namespace cerca
