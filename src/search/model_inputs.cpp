// Features by name.
#include "search/model_inputs.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <ranges>

#include "cerca/error.h"
#include "text/similar.h"

namespace cerca {
namespace {

constexpr std::string_view kFieldPrefix = "fields.";

}  // namespace

std::string_view field_of_feature(std::string_view name) {
  return name.starts_with(kFieldPrefix) ? name.substr(0, name.find('=')).substr(kFieldPrefix.size()) : "";
}

FeatureInfo feature_named(std::string_view name) {
  const std::span<const FeatureInfo> table = feature_table();
  if (const auto found = std::ranges::find(table, name, &FeatureInfo::name); found != table.end())
    return *found;
  if (!field_of_feature(name).empty())
    return {name, FeatureGroup::fields, FeatureInfo::Direction::unknown, 1, true, "a field of your own"};
  const std::vector known(std::from_range, table | std::views::transform(&FeatureInfo::name));
  throw Error("unknown_feature", {{"name", name}, {"hint", text::did_you_mean(name, known)}});
}

namespace search {

using boost::algorithm::replace_all_copy;

// A list of inputs has commas between, so a keyword's own are written as in a URL.
std::string name_of_field_feature(std::string_view field, std::optional<std::string_view> keyword) {
  std::string name = std::string(kFieldPrefix).append(field);
  if (!keyword) return name;
  return name.append("=").append(
      keyword->find_first_of(",%") == std::string_view::npos
          ? *keyword
          : replace_all_copy(replace_all_copy(std::string(*keyword), "%", "%25"), ",", "%2C"));
}

ModelInputs::ModelInputs(std::span<const std::string> names) : count(names.size()) {
  const std::span<const FeatureInfo> table = feature_table();
  for (std::size_t input = 0; input < count; ++input) {
    const std::string& name = names[input];
    if (const auto row = std::ranges::find(table, name, &FeatureInfo::name); row != table.end()) {
      of_table.push_back({input, static_cast<std::size_t>(row - table.begin())});
      groups.add(row->group);
    } else if (const std::string_view field = field_of_feature(name); !field.empty()) {
      of_fields.push_back({input, std::string(field)});
      if (const std::size_t equals = name.find('='); equals != std::string::npos)
        of_fields.back().keyword =
            replace_all_copy(replace_all_copy(name.substr(equals + 1), "%2C", ","), "%25", "%");
    }
  }
}

}  // namespace search
}  // namespace cerca
