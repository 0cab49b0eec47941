#include "engine/reads.h"

#include <algorithm>

#include "config/patches.h"

namespace cerca::engine {

using store::Kind;

std::int64_t load_number(store::Store& store, std::string_view key) {
  return load<std::int64_t>(store, Kind::setting, key).value_or(0);
}

std::vector<Neighborhood> load_neighborhoods(store::Store& store) {
  return load<std::vector<Neighborhood>>(store, Kind::setting, kNeighborhoodsKey)
      .value_or(std::vector<Neighborhood>());
}

ConfigVersion load_config(store::Store& store, std::optional<std::int64_t> version) {
  if (!version) version = load_number(store, kConfigVersionKey);
  if (*version == 0) return {.json = config::defaults()->json};
  auto found = load<ConfigRecord>(store, Kind::config, numbered_key(*version));
  if (!found) throw Error("unknown_config_version", {{"field", "version"}, {"version", *version}});
  if (!found->is_patch) return std::move(found->saved);

  std::vector<std::string> patches;
  ConfigRecord later = *found;
  while (later.is_patch) {
    patches.push_back(std::move(later.saved.json));
    later = load<ConfigRecord>(store, Kind::config, numbered_key(later.saved.version + 1)).value();
  }
  std::ranges::reverse(patches);
  found->saved.json = config::parse(config::overlaid(later.saved.json, patches))->json;
  return std::move(found->saved);
}

std::vector<ConfigVersion> config_history(store::Store& store) {
  constexpr std::size_t kMostVersions = 200;
  std::vector<ConfigVersion> history;
  for (ConfigVersion newer = load_config(store, std::nullopt);
       newer.version > 0 && history.size() < kMostVersions;) {
    ConfigRecord older = load<ConfigRecord>(store, Kind::config, numbered_key(newer.version - 1))
                             .value_or(ConfigRecord{{.json = config::defaults()->json}});
    if (older.is_patch)
      older.saved.json = config::parse(config::overlaid(newer.json, older.saved.json))->json;
    history.push_back({newer.version, newer.saved_at, config::difference(older.saved.json, newer.json)});
    newer = std::move(older.saved);
  }
  return history;
}

void VersionedConfig::refresh(store::Store& store) {
  const std::int64_t stored = load_number(store, kConfigVersionKey);
  if (stored == version && store.incarnation() == incarnation) return;
  config = config::parse(load_config(store, stored).json);
  version = stored;
  incarnation = store.incarnation();
}

LiveModels load_live_models(store::Store& store) {
  return load<LiveModels>(store, Kind::setting, kLiveModelsKey).value_or(LiveModels());
}

std::int64_t load_model_in_use(store::Store& store) {
  VersionedConfig current;
  current.refresh(store);
  return current.config->learning.model.value_or(load_live_models(store).live());
}

Model load_model_body(store::Store& store, std::int64_t id) {
  auto body = load<Model>(store, Kind::model_body, numbered_key(id));
  if (!body) throw Error("unknown_model", {{"field", "model"}, {"id", id}});
  return *std::move(body);
}

std::optional<Experiment> load_running_experiment(store::Store& store) {
  const std::string name(store.get(Kind::setting, kRunningExperimentKey));
  return name.empty() ? std::nullopt : load<Experiment>(store, Kind::experiment, name);
}

void for_each_live_provider(store::Store& store, const std::function<void(const Provider&)>& visit) {
  ProviderRecord decoded;
  store.scan_since(0, bit_of(Kind::provider), [&](const store::Record& record) {
    decode_provider(record.key, record.body, decoded);
    if (!decoded.deleted) visit(decoded.provider);
  });
}

}  // namespace cerca::engine
