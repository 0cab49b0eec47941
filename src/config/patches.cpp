#include "config/patches.h"

#include <nlohmann/json.hpp>

#include "config/setting.h"

namespace cerca::config {
namespace {

void collect_paths(const Json& patch, const std::string& prefix, std::vector<std::string>& paths) {
  for (const auto& [key, value] : patch.items()) {
    value.is_object() ? collect_paths(value, prefix + key + ".", paths) : paths.push_back(prefix + key);
  }
}

Json inverse(const Json& patch, const Json& document) {
  if (!patch.is_object() || !document.is_object()) return document;
  Json back = Json::object();
  for (const auto& [key, value] : patch.items()) back[key] = inverse(value, document.value(key, Json()));
  return back;
}

}  // namespace

std::vector<std::string> paths_in(std::string_view patch) {
  std::vector<std::string> paths;
  collect_paths(Json::parse(patch), "", paths);
  return paths;
}

std::string overlaid(std::string_view document, std::span<const std::string> patches) {
  Json result = Json::parse(document);
  for (const std::string& patch : patches) result.merge_patch(Json::parse(patch));
  return result.dump();
}

std::string overlaid(std::string_view document, std::string_view patch) {
  return overlaid(document, std::array{std::string(patch)});
}

std::string inverse_of(std::string_view patch, std::string_view document) {
  return inverse(Json::parse(patch), Json::parse(document)).dump();
}

}  // namespace cerca::config
