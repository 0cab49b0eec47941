#include "config/patches.h"

#include <nlohmann/json.hpp>

#include "config/setting.h"
#include "text/fold.h"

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

std::string patch_adding_synonym(std::string_view document, const std::string& words,
                                 const std::string& category, const std::string& subcategory) {
  Json catalog = Json::parse(document).at("catalog");
  const auto is_same = [](const Json& stored, std::string_view name) {
    return text::fold(stored.is_string() ? stored.get<std::string>() : "") == text::fold(name);
  };
  auto entry = std::find_if(catalog.begin(), catalog.end(), [&](const Json& each) {
    return is_same(each.at("category"), category) && is_same(each.value("subcategory", Json()), subcategory);
  });
  if (entry == catalog.end()) {
    entry = catalog.insert(entry, Json{{"category", category}});
    if (!subcategory.empty()) (*entry)["subcategory"] = subcategory;
  }
  Json& synonyms = (*entry)["synonyms"];
  if (std::none_of(synonyms.begin(), synonyms.end(), [&](const Json& each) { return is_same(each, words); }))
    synonyms.push_back(words);
  return Json{{"catalog", catalog}}.dump();
}

}  // namespace cerca::config
