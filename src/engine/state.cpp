#include "engine/state.h"

#include <algorithm>
#include <utility>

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

LiveModels load_live_models(store::Store& store) {
  return load<LiveModels>(store, Kind::setting, kLiveModelsKey).value_or(LiveModels());
}

std::int64_t load_model_in_use(store::Store& store) {
  VersionedConfig current;
  current.refresh(store);
  return current.config->learning.model.value_or(load_live_models(store).live());
}

bool is_simulated(store::Store& store) { return !store.get(Kind::setting, kSimulatedKey).empty(); }

ModelBody load_model_body(store::Store& store, std::int64_t id) {
  auto body = load<ModelBody>(store, Kind::model_body, numbered_key(id));
  if (!body)
    throw Error(Error::Kind::not_found,
                "there is no model " + std::to_string(id) + "; `cerca model list` shows them", "model");
  return *std::move(body);
}

std::optional<Experiment> load_running_experiment(store::Store& store) {
  const std::string name(store.get(Kind::setting, kRunningExperimentKey));
  return name.empty() ? std::nullopt : load<Experiment>(store, Kind::experiment, name);
}

void for_each_live_provider(store::Store& store, const std::function<void(const Provider&)>& visit) {
  ProviderRecord decoded;
  store.scan_since(0, [&](const store::Record& record) {
    if (record.kind != Kind::provider) return;
    decode_provider(record.key, record.body, decoded);
    if (!decoded.deleted) visit(decoded.provider);
  });
}

std::unique_ptr<forest::Scorer> scorer_for(const ModelBody& body, bool prefers_onnx_runtime,
                                           const OpenOptions& options) {
  auto scorer = body.forest ? forest::vector_scorer(*body.forest) : nullptr;
  try {
    if (options.onnx_runtime && (!scorer || prefers_onnx_runtime)) return options.onnx_runtime(body.onnx);
  } catch (const Error& error) {
    if (options.on_trouble) options.on_trouble(error);
  }
  return scorer || !body.forest ? std::move(scorer) : forest::plain_scorer(*body.forest);
}

void State::refresh(store::Store& store, const OpenOptions& options) {
  const bool preferred_onnx_runtime = current.config->learning.prefers_onnx_runtime;
  current.refresh(store);
  const bool prefers_onnx_runtime = current.config->learning.prefers_onnx_runtime;
  auto loaded = std::exchange(models, {});
  if (prefers_onnx_runtime != preferred_onnx_runtime) loaded.clear();
  const auto model = [&](std::int64_t id) -> search::ModelPtr {
    if (id == config::Learning::kFormula) return nullptr;
    if (!loaded[id])
      loaded[id] = std::make_shared<search::Model>(
          id, scorer_for(load_model_body(store, id), prefers_onnx_runtime, options));
    return models[id] = loaded[id];
  };
  const LiveModels live = load_live_models(store);
  if (live.history.size() > 1) model(live.history.end()[-2].live);
  experiment = load_running_experiment(store);
  arms = {{current.config}};
  for (const Variant& variant : experiment ? experiment->variants : std::span<const Variant>())
    arms.push_back({config::varied(*current.config, variant.patch)});
  for (Arm& arm : arms) arm.model = model(arm.config->learning.model.value_or(live.live()));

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

search::View State::view(const Arm& arm, const index::Index& index) const {
  search::View view{.config = arm.config, .index = index, .model = arm.model};
  for (const auto& [id, model] : models) view.other_models.push_back(model);
  return view;
}

}  // namespace cerca::engine
