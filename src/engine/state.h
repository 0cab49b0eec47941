#pragma once

#include <map>
#include <memory>

#include "cerca/engine.h"
#include "engine/reads.h"
#include "search/view.h"

namespace cerca::engine {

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
