#include "learn/parameters.h"

#include <LightGBM/c_api.h>

#include <ranges>

#include "cerca/error.h"
#include "json/value.h"
#include "text/fold.h"
#include "text/similar.h"

namespace cerca::learn {
namespace {

// By each alias, and by itself.
std::map<std::string, std::string, std::less<>> read_main_names() {
  std::string listing;
  std::int64_t size = 0;
  for (int pass = 0; pass < 2; ++pass) {
    listing.resize(static_cast<std::size_t>(size));
    LGBM_DumpParamAliases(size, &size, listing.data());
  }
  listing.pop_back();
  std::map<std::string, std::string, std::less<>> names;
  json::Value::parse_json(listing).for_each_field([&](const json::Value& parameter) {
    names.emplace(parameter.name(), parameter.name());
    parameter.for_each_item([&](const json::Value& alias) { names.emplace(alias.text(), parameter.name()); });
  });
  return names;
}

}  // namespace

Parameters parse_parameters(std::string_view text) {
  static const auto main_names = read_main_names();
  Parameters parameters;
  for (const std::string_view setting : text::split(text, " ")) {
    const auto parts = text::split(setting, "=");
    if (parts.size() != 2) throw Error("bad_parameter", {{"field", "parameters"}, {"value", setting}});
    const auto name = main_names.find(parts[0]);
    if (name == main_names.end()) {
      const std::vector<std::string_view> known(std::from_range, main_names | std::views::keys);
      throw Error(
          "unknown_parameter",
          {{"field", "parameters"}, {"name", parts[0]}, {"hint", text::did_you_mean(parts[0], known)}});
    }
    if (!parameters.emplace(name->second, parts[1]).second)
      throw Error("repeated_parameter", {{"field", "parameters"}, {"name", name->second}});
  }
  return parameters;
}

}  // namespace cerca::learn
