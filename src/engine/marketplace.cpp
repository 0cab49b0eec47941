#include "cerca/marketplace.h"

#include <ranges>

#include "config/patches.h"
#include "engine/core.h"
#include "search/search.h"
#include "text/check.h"

namespace cerca {

using engine::Core;
using store::Kind;

Status status_of(const Engine& engine) {
  Core& core = Core::of(engine);
  const engine::SnapshotPtr snapshot = core.snapshot();
  const search::View& view = snapshot->view();
  return {.providers = view.index.provider_count,
          .config_version = snapshot->state->current.version,
          .live_model = view.model ? view.model->id : kFormula,
          .priors = view.index.settings.priors,
          .has_coarse_places = view.index.settings.coarse_resolution.has_value(),
          .model_failures = core.model_failures,
          .tiles_origin = view.config->tiles_origin};
}

std::vector<std::string> declared_fields(const Engine& engine) {
  engine::VersionedConfig current;
  Core::of(engine).read([&](store::Store& store) { current.refresh(store); });
  return {std::from_range, current.config->fields | std::views::transform(&config::DeclaredField::name)};
}

bool is_active_provider(const Engine& engine, std::string_view id) {
  return engine::Core::of(engine).snapshot()->view().index.find(id) != nullptr;
}

Overview overview_of(const Engine& engine) { return search::overview(Core::of(engine).snapshot()->view()); }

std::vector<Cell> cells_around(const Engine& engine, Place place, std::optional<double> radius_km) {
  check_request({.near = place, .radius_km = radius_km});
  const config::ConfigPtr config = Core::of(engine).snapshot()->view().config;
  return geo::cover(place, radius_km.value_or(config->radius_km), config->cell_resolution);
}

void copy_configuration(const Engine& from, Engine& to) {
  to.configure({.json = config::overlaid(from.config().json, config::kUseLiveModel), .replace = true});
}

bool is_simulated(const Engine& engine) {
  return Core::of(engine).read(
      [](store::Store& store) { return !store.get(Kind::setting, engine::kSimulatedKey).empty(); });
}

void mark_as_simulated(Engine& engine) {
  Core::of(engine).commit(
      [](engine::Session& session) { session.store.put(Kind::setting, engine::kSimulatedKey, "yes"); });
}

}  // namespace cerca
