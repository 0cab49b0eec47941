#pragma once

#include <memory>

#include "config/config.h"
#include "engine/records.h"
#include "index/index.h"

namespace cerca::engine {

struct VersionedConfig {
  std::int64_t version = 0;
  config::ConfigPtr config = config::defaults();

  // Reads the document again only if the store has another version.
  void refresh(store::Store& store);
};

ConfigVersion load_config(store::Store& store, std::optional<std::int64_t> version);
std::vector<ConfigVersion> config_history(store::Store& store);

// All that searches need from the store besides providers.
struct State {
  VersionedConfig current;
  std::optional<Priors> learned_priors;
  std::string secret;
  std::vector<KeyRecord> keys;
  std::int64_t neighborhoods_version = 0;
  std::shared_ptr<const geo::NeighborhoodMap> neighborhoods;

  // Keeps what is costly to read and has not changed.
  void refresh(store::Store& store);

  index::Settings index_settings(const config::Config& config, bool untrusted_callers) const;
};

}  // namespace cerca::engine
