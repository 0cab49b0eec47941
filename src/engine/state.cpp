#include "engine/state.h"

#include <algorithm>

namespace cerca::engine {

using store::Kind;

namespace {

std::int64_t load_number(store::Store& store, std::string_view key) {
  return load<std::int64_t>(store, Kind::setting, key).value_or(0);
}

}  // namespace

ConfigVersion load_config(store::Store& store, std::optional<std::int64_t> version) {
  if (!version) version = load_number(store, kConfigVersionKey);
  if (*version == 0) return {.json = config::defaults()->json};
  auto found = load<ConfigVersion>(store, Kind::config, numbered_key(*version));
  if (!found)
    throw Error(Error::Kind::not_found, "the configuration has no version " + std::to_string(*version),
                "version");
  return *std::move(found);
}

std::vector<ConfigVersion> config_history(store::Store& store) {
  constexpr std::size_t kMostVersions = 200;
  std::vector<ConfigVersion> history;
  for (ConfigVersion newer = load_config(store, std::nullopt);
       newer.version > 0 && history.size() < kMostVersions;) {
    ConfigVersion older = load_config(store, newer.version - 1);
    history.push_back({newer.version, newer.saved_at, config::difference(older.json, newer.json)});
    newer = std::move(older);
  }
  return history;
}

void VersionedConfig::refresh(store::Store& store) {
  const std::int64_t stored = load_number(store, kConfigVersionKey);
  if (stored == version) return;
  // Over the defaults, so that settings newer than the document have a value.
  config = config::patched(*config::defaults(), load_config(store, stored).json);
  version = stored;
}

void State::refresh(store::Store& store) {
  current.refresh(store);
  learned_priors = load<PriorsRecord>(store, Kind::setting, kPriorsKey).value_or(PriorsRecord()).learned;
  secret = store.get(Kind::setting, kSecretKey);
  keys = load_all<KeyRecord>(store, Kind::key);
  if (const std::int64_t version = load_number(store, kNeighborhoodsVersionKey);
      version != neighborhoods_version) {
    auto shapes = load<std::vector<Neighborhood>>(store, Kind::setting, kNeighborhoodsKey).value();
    neighborhoods = shapes.empty() ? nullptr : std::make_shared<geo::NeighborhoodMap>(std::move(shapes));
    neighborhoods_version = version;
  }
}

index::Settings State::index_settings(const config::Config& config, bool untrusted_callers) const {
  using Places = config::Privacy::Places;
  const bool has_lesser_key =
      std::ranges::any_of(keys, [](const KeyRecord& key) { return key.role != Role::admin; });
  const bool is_coarse =
      config.privacy.places == Places::coarse ||
      (config.privacy.places == Places::automatic && (untrusted_callers || has_lesser_key));
  return {config.reputation, config.pinned(learned_priors.value_or(config.priors.initial())),
          config.cell_resolution, is_coarse ? std::optional(config.privacy.resolution) : std::nullopt,
          neighborhoods};
}

}  // namespace cerca::engine
