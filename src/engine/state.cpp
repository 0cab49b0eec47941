#include "engine/state.h"

#include <algorithm>
#include <utility>

#include "forest/model.h"

namespace cerca::engine {

using store::Kind;

void State::refresh(store::Store& store, const OpenOptions& options) {
  const bool preferred_onnx_runtime = current.config->learning.prefers_onnx_runtime;
  refresh_settings(store);
  const bool prefers_onnx_runtime = current.config->learning.prefers_onnx_runtime;
  auto loaded = std::exchange(models, {});
  if (prefers_onnx_runtime != preferred_onnx_runtime) loaded.clear();
  const auto model = [&](std::int64_t id) -> search::ModelPtr {
    if (id == kFormula) return nullptr;
    if (!loaded[id]) {
      const Model body = load_model_body(store, id);
      loaded[id] = std::make_shared<search::LoadedModel>(
          id, forest::scorer_for(body, options, prefers_onnx_runtime), search::ModelInputs(body.inputs));
    }
    return models[id] = loaded[id];
  };
  const LiveModels live = load_live_models(store);
  if (live.history.size() > 1) model(live.history.end()[-2].live);
  experiment = load_running_experiment(store);
  arms = {{current.config}};
  for (const Variant& variant : experiment ? experiment->variants : std::span<const Variant>())
    arms.push_back({config::varied(*current.config, variant.patch)});
  for (Arm& arm : arms) arm.model = model(arm.config->learning.model.value_or(live.live()));
}

void State::refresh_settings(store::Store& store) {
  current.refresh(store);
  learned_priors = load<PriorsRecord>(store, Kind::setting, kPriorsKey).value_or(PriorsRecord()).learned;
  secret = store.get(Kind::setting, kSecretKey);
  keys = load_all<Key>(store, Kind::key);
  if (const std::int64_t version = load_number(store, kNeighborhoodsVersionKey);
      version != neighborhoods_version) {
    std::vector<Neighborhood> shapes = load_neighborhoods(store);
    neighborhoods = shapes.empty() ? nullptr : std::make_shared<geo::NeighborhoodMap>(std::move(shapes));
    neighborhoods_version = version;
  }
}

index::Settings State::index_settings(const config::ConfigPtr& config_pointer, bool untrusted_callers) const {
  const config::Config& config = *config_pointer;
  using Places = config::Privacy::Places;
  const bool has_lesser_key =
      std::ranges::any_of(keys, [](const Key& key) { return key.role != Role::admin; });
  const bool is_coarse =
      config.privacy.places == Places::coarse ||
      (config.privacy.places == Places::automatic && (untrusted_callers || has_lesser_key));
  return {config.reputation,
          config.pinned(learned_priors.value_or(config.priors.initial())),
          config.cell_resolution,
          is_coarse ? std::optional(config.privacy.resolution) : std::nullopt,
          neighborhoods,
          config.fields,
          config.fields.empty()
              ? config::Market()
              : config::Market{config.market.time_zone, config.market.currency, config.market.locale},
          {config_pointer}};
}

search::View State::view(const Arm& arm, const index::Index& index, feedback::Records records) const {
  search::View view{.config = arm.config, .index = index, .model = arm.model, .records = std::move(records)};
  for (const auto& [id, model] : models) view.other_models.push_back(model);
  return view;
}

}  // namespace cerca::engine
