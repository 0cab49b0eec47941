#pragma once

#include <map>
#include <memory>

#include "cerca/engine.h"
#include "engine/records.h"
#include "search/view.h"

namespace cerca::engine {

struct VersionedConfig {
  std::int64_t version = 0;
  config::ConfigPtr config = config::defaults();

  // Reads the document again only if the store has another version.
  void refresh(store::Store& store);
};

ConfigVersion load_config(store::Store& store, std::optional<std::int64_t> version);
std::vector<ConfigVersion> config_history(store::Store& store);

LiveModels load_live_models(store::Store& store);
// The live model, unless the configuration pins another. 0 is the formula.
std::int64_t load_model_in_use(store::Store& store);
bool is_simulated(store::Store& store);
ModelBody load_model_body(store::Store& store, std::int64_t id);
std::optional<Experiment> load_running_experiment(store::Store& store);

// In the order of their last writes, which is the quickest.
void for_each_live_provider(store::Store& store, const std::function<void(const Provider&)>& visit);

// The quickest way that this program has to run the model. Null if it has none.
std::unique_ptr<forest::Scorer> scorer_for(const ModelBody& body, bool prefers_onnx_runtime,
                                           const OpenOptions& options);

// One way of ranking.
struct Arm {
  config::ConfigPtr config;
  search::ModelPtr model;
};

// All that searches need from the store besides providers.
struct State {
  VersionedConfig current;
  std::optional<Priors> learned_priors;
  std::string secret;
  std::vector<KeyRecord> keys;
  std::int64_t neighborhoods_version = 0;
  std::shared_ptr<const geo::NeighborhoodMap> neighborhoods;

  std::optional<Experiment> experiment;
  std::vector<Arm> arms;  // The configuration's own, then those of the experiment's variants.
  std::map<std::int64_t, search::ModelPtr> models;  // The arms', and the one that was live before.

  // Keeps what is costly to read and has not changed.
  void refresh(store::Store& store, const OpenOptions& options);

  index::Settings index_settings(const config::Config& config, bool untrusted_callers) const;
  // With no mean prices yet.
  search::View view(const Arm& arm, const index::Index& index) const;
};

}  // namespace cerca::engine
