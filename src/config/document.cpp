// The configuration as JSON: parsing, merging, and typed access to its values.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "config/config.h"
#include "config/setting.h"
#include "text/check.h"
#include "text/similar.h"

namespace cerca::config {
namespace {

constexpr char kDefaults[] = {
#embed "defaults.json"
    , 0};

constexpr int kMaxDepth = 32;

Json parse_json(std::string_view text) {
  if (text.size() > kMaxConfigBytes) throw Error("config_too_large");
  // The library would let the second of two equal keys win in silence.
  std::vector<std::set<std::string>> keys_by_depth(kMaxDepth + 2);
  const auto watch = [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth > kMaxDepth) throw Error("config_too_deep");
    if (event == Json::parse_event_t::object_start) keys_by_depth[depth + 1].clear();
    if (event != Json::parse_event_t::key) return true;
    if (!keys_by_depth[depth].insert(value.get<std::string>()).second)
      throw Error("repeated_field", {{"field", value.get<std::string>()}});
    if (keys_by_depth[depth].size() > 100) throw Error("config_too_many_keys");
    return true;
  };
  try {
    return Json::parse(text, watch, true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read"));
    throw Error("config_not_json", {{"detail", cause.substr(cause.find(']') + 1)}});
  }
}

const Json& default_document() {
  // Never destroyed: an engine in a static variable still reads its settings as it closes.
  static const Json& document = *new Json(parse_json(kDefaults));
  return document;
}

std::string child_path(const std::string& path, const std::string& key) {
  return path.empty() ? key : path + "." + key;
}

void merge(Json& target, const Json& patch, const Json& defaults, const std::string& path) {
  std::vector<std::string_view> keys;
  for (const auto& [key, value] : defaults.get_ref<const Json::object_t&>()) keys.emplace_back(key);
  Setting(patch, path).allow_only(keys);
  for (const auto& [key, value] : patch.items()) {
    if (value.is_null()) {
      target[key] = defaults[key];
    } else if (defaults[key].is_object() && !defaults[key].empty()) {
      merge(target[key], value, defaults[key], child_path(path, key));
    } else if (value.is_object() && target[key].is_object()) {
      target[key].merge_patch(value);
    } else {
      target[key] = value;
    }
  }
}

Json changes(const Json& from, const Json& to) {
  Json patch = Json::object();
  for (const auto& [key, value] : to.items()) {
    const Json before = from.value(key, Json());
    if (before != value)
      patch[key] = before.is_object() && value.is_object() ? changes(before, value) : value;
  }
  for (const auto& [key, value] : from.items()) {
    if (!to.contains(key)) patch[key] = nullptr;
  }
  return patch;
}

ConfigPtr from_document(const Json& document) {
  Config config = read_config(Setting(document, ""));
  config.json = document.dump(2);
  if (config.json.size() > kMaxConfigBytes) throw Error("config_would_be_too_large");
  return std::make_shared<const Config>(std::move(config));
}

}  // namespace

const ConfigPtr& defaults() {
  static const ConfigPtr& config = *new ConfigPtr(from_document(default_document()));
  return config;
}

ConfigPtr patched(const Config& base, std::string_view patch) {
  Json document = parse_json(base.json);
  merge(document, parse_json(patch), default_document(), "");
  return from_document(document);
}

ConfigPtr parse(std::string_view document) { return patched(*defaults(), document); }

ConfigPtr varied(const Config& base, std::string_view patch) {
  ConfigPtr variant = patched(base, patch);
  const Json changed = changes(parse_json(base.json), parse_json(variant->json));
  for (const char* key : {"market", "fields", "privacy", "priors", "price", "log", "console"}) {
    if (changed.contains(key)) throw Error("setting_cannot_vary", {{"field", key}});
  }
  if (variant->learning.holdout != base.learning.holdout)
    throw Error("setting_cannot_vary", {{"field", "learning.holdout"}});
  return variant;
}

std::string difference(std::string_view from, std::string_view to) {
  return changes(parse_json(from), parse_json(to)).dump();
}

std::string to_json(const std::vector<AffinityPair>& pairs) {
  Json list = Json::array();
  for (const auto& [categories, value] : pairs)
    list.push_back({{"categories", categories}, {"value", value}});
  return list.dump();
}

std::string compact(std::string_view json) { return parse_json(json).dump(); }

void Setting::refuse(std::string_view code, Message::Parameters parameters) const {
  throw Error(code, std::move(parameters)).about(path_.empty() ? "configuration" : path_);
}

Setting Setting::operator[](const std::string& key) const {
  static const Json null;
  const auto found = value_->find(key);
  return {found == value_->end() ? null : *found, child_path(path_, key)};
}

void Setting::allow_only(std::span<const std::string_view> keys) const {
  if (!value_->is_object()) refuse("not_object");
  for (const auto& [key, value] : value_->items()) {
    if (!std::ranges::contains(keys, key))
      (*this)[key].refuse("unknown_setting", {{"hint", text::did_you_mean(key, keys)}});
  }
}

std::vector<Setting> Setting::items() const {
  if (!value_->is_array()) refuse("not_list");
  std::vector<Setting> list;
  for (const Json& item : *value_) list.emplace_back(item, fmt::format("{}[{}]", path_, list.size()));
  return list;
}

std::vector<std::string> Setting::keys() const {
  if (!value_->is_object()) refuse("not_object");
  std::vector<std::string> keys;
  for (const auto& [key, value] : value_->items()) keys.push_back(key);
  return keys;
}

bool Setting::is_null() const { return value_->is_null(); }

bool Setting::is_number() const { return value_->is_number(); }

std::string Setting::json() const { return value_->dump(); }

bool Setting::boolean() const {
  if (!value_->is_boolean()) refuse("not_boolean");
  return value_->get<bool>();
}

double Setting::number(double least, double most) const {
  if (!value_->is_number()) refuse("setting_not_number");
  text::check_range(path_, value_->get<double>(), least, most);
  return value_->get<double>();
}

int Setting::integer(int least, int most) const {
  const double value = number(least, most);
  if (value != std::floor(value)) refuse("not_whole");
  return static_cast<int>(value);
}

std::string Setting::text() const {
  if (!value_->is_string()) refuse("not_text");
  const std::string_view trimmed = text::trim(value_->get_ref<const std::string&>());
  text::check_text(path_, trimmed, text::kMaxNameBytes);
  return std::string(trimmed);
}

std::vector<std::string> Setting::texts() const {
  std::vector<std::string> values;
  for (const Setting& item : items()) values.push_back(item.text());
  return values;
}

}  // namespace cerca::config
