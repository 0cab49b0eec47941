#pragma once

#include <map>
#include <memory>

#include "cerca/engine.h"
#include "engine/reads.h"
#include "search/view.h"

namespace cerca::engine {

// One way of ranking: the configuration's own, or that of a variant of the running experiment.
struct Arm {
  config::ConfigPtr config;
  search::ModelPtr model;
};

// All that searches need from the store besides providers.
struct State {
  VersionedConfig current;
  std::optional<Priors> learned_priors;
  std::string secret;
  std::vector<Key> keys;
  std::int64_t neighborhoods_version = 0;
  std::shared_ptr<const geo::NeighborhoodMap> neighborhoods;

  std::optional<Experiment> experiment;
  std::vector<Arm> arms;  // The configuration's own, then those of the experiment's variants.
  std::map<std::int64_t, search::ModelPtr> models;  // The arms', and the one that was live before.

  // Keeps what is costly to read and has not changed.
  void refresh(store::Store& store, const OpenOptions& options);
  // All but the models and the experiment.
  void refresh_settings(store::Store& store);

  index::Settings index_settings(const config::ConfigPtr& config_pointer, bool untrusted_callers) const;
  // With no mean prices yet.
  search::View view(const Arm& arm, const index::Index& index, feedback::Records records) const;
};

}  // namespace cerca::engine
