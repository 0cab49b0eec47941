#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

// What a model sees of a result. docs/features.md describes each feature.
namespace cerca {

// The specification's 15, which every result has, and which are the inputs of a model that names none.
inline constexpr std::array<std::string_view, 15> kFeatureNames{
    "distance_km",   "ring",     "same_neighborhood", "bayes",           "rating_count", "beta_quantile",
    "beta_variance", "activity", "response_minutes",  "completion_rate", "category_fit", "price_ratio",
    "hour",          "weekday",  "availability"};

// One result's values of those. A missing value is NaN.
using Features = std::array<float, kFeatureNames.size()>;

// Of one of those 15. A wrong name does not compile.
consteval std::size_t feature_position(std::string_view name) {
  std::size_t position = 0;
  while (kFeatureNames.at(position) != name) ++position;
  return position;
}

// Any further feature goes by its name, and is left out where it is missing.
struct NamedFeature {
  std::string name;
  float value = 0;
};

// Where a feature comes from. Training takes or leaves each group but the first as a whole.
enum class FeatureGroup { basic, fields, words, provider, user };
inline constexpr std::array<std::string_view, 5> kFeatureGroupNames{"basic", "fields", "words", "provider",
                                                                    "user"};

struct FeatureInfo {
  // Training never lets a model go against a known direction.
  enum class Direction { lower_is_better = -1, unknown = 0, higher_is_better = 1 };
  std::string_view name;
  FeatureGroup group;
  Direction direction;
  float usual_most;  // Values run up to about this.
  bool may_be_missing;
  std::string_view meaning;
};

// All but those of a marketplace's own fields. It begins with the 15.
std::span<const FeatureInfo> feature_table();

// One of the table's, or one named like "fields.years" or "fields.payments=nequi". Throws if it is neither.
// The result points into `name`.
FeatureInfo feature_named(std::string_view name);

// The declared field that such a name is about; empty for any other feature.
std::string_view field_of_feature(std::string_view name);

}  // namespace cerca
