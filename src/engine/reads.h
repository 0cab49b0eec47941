#pragma once

#include "config/config.h"
#include "engine/records.h"

// What the store says, within the caller's transaction.
namespace cerca::engine {

// Runs its argument on one moment of the store.
using ReadStore = std::function<void(const std::function<void(store::Store&)>&)>;

// Of Kind::setting; 0 if it is absent.
std::int64_t load_number(store::Store& store, std::string_view key);
std::vector<Neighborhood> load_neighborhoods(store::Store& store);

struct VersionedConfig {
  std::int64_t version = 0;
  config::ConfigPtr config = config::defaults();
  std::int64_t incarnation = 0;

  // Reads the document again only if the store has another version.
  void refresh(store::Store& store);
};

ConfigVersion load_config(store::Store& store, std::optional<std::int64_t> version);
std::vector<ConfigVersion> config_history(store::Store& store);
LiveModels load_live_models(store::Store& store);

// The live model, unless the configuration pins another. 0 is the formula.
std::int64_t load_model_in_use(store::Store& store);
Model load_model_body(store::Store& store, std::int64_t id);
std::optional<Experiment> load_running_experiment(store::Store& store);

// In the order of their last writes, which is the quickest.
void for_each_live_provider(store::Store& store, const std::function<void(const Provider&)>& visit);

}  // namespace cerca::engine
