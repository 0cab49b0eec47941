#include "analysis/feature_columns.h"

#include <cmath>
#include <map>

namespace cerca::analysis {

FeatureColumns::Sparse FeatureColumns::take(const MoreFeatures& logged,
                                            std::span<const std::size_t> results) {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(logged.names.size());
  for (const std::string& name : logged.names) {
    const auto [number, is_new] = numbers_.try_emplace(name, features_.size());
    if (is_new) features_.push_back({name});
    numbers.push_back(number->second);
  }
  Sparse page;
  for (std::uint32_t example = 0; example < results.size(); ++example)
    logged.for_each(results[example], [&](std::uint32_t name, float value) {
      page.values.push_back({example, numbers[name], value});
    });
  page.values.shrink_to_fit();
  return page;
}

void FeatureColumns::count(const Sparse& page) {
  for (const Sparse::Value& value : page.values) ++features_[value.feature].results;
}

std::vector<std::string> FeatureColumns::choose(std::size_t results,
                                                std::span<const std::string> learned_fields,
                                                std::span<const std::string> live_inputs) {
  std::vector<std::string> names(kFeatureNames.begin(), kFeatureNames.end());
  const auto add = [&](Feature& feature) {
    feature.column = names.size();
    names.push_back(feature.name);
  };
  for (const FeatureInfo& info : feature_table().subspan(kFeatureNames.size())) {
    const auto number = numbers_.find(info.name);
    if (number != numbers_.end() && features_[number->second].results > 0) add(features_[number->second]);
  }

  std::vector<Feature*> declared;
  for (Feature& feature : features_) {
    if (feature.results > 0 && std::ranges::contains(learned_fields, field_of_feature(feature.name)))
      declared.push_back(&feature);
  }
  const auto is_needed = [&](const Feature* feature) {
    return !feature->name.contains('=') || std::ranges::contains(live_inputs, feature->name);
  };
  std::ranges::sort(declared, {}, [&](const Feature* feature) {
    return std::tuple(!is_needed(feature), ~feature->results, std::string_view(feature->name));
  });
  std::map<std::string_view, std::size_t> columns_by_field;
  std::vector<Feature*> chosen;
  for (Feature* feature : declared) {
    const bool has_room = ++columns_by_field[field_of_feature(feature->name)] <= kMaxFeaturesOfKeyword;
    // A rarer value would stand for a few providers, and not for a kind of them.
    const bool is_common = 100 * feature->results >= results;
    if (names.size() + chosen.size() < kMaxFeatures && (is_needed(feature) || (has_room && is_common)))
      chosen.push_back(feature);
  }
  std::ranges::sort(chosen, {}, &Feature::name);
  for (Feature* feature : chosen) add(*feature);
  width_ = names.size();
  return names;
}

void FeatureColumns::widen(const Sparse& page, ExampleGroup& group) const {
  const std::size_t rows = group.feature_values.size() / group.width;
  std::vector<float> wide(rows * width_, NAN);
  for (std::size_t row = 0; row < rows; ++row)
    std::copy_n(&group.feature_values[row * group.width], group.width, &wide[row * width_]);
  for (const auto [example, feature, value] : page.values) {
    if (const std::size_t column = features_[feature].column; column != kLeftOut)
      wide[example * width_ + column] = value;
  }
  for (Example& example : group.examples)
    example.first_feature = static_cast<std::uint32_t>(example.first_feature / group.width * width_);
  group.feature_values = std::move(wide);
  group.width = width_;
}

}  // namespace cerca::analysis
