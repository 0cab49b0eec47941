#pragma once

#include "config/config.h"
#include "engine/records.h"

namespace cerca::engine {

// What a change sees inside its transaction. It is the only writer, and the configuration is the stored one.
struct Session {
  store::Store& store;
  const config::Config& config;
  std::int64_t config_version;
  Time now;
  bool roll_back = false;  // A change that runs alone may set this to leave nothing stored.
};

}  // namespace cerca::engine
