#pragma once

#include "cerca/engine.h"
#include "config/config.h"

namespace cerca::engine {

// As stored now, and without building the index that a snapshot would need.
inline config::ConfigPtr current_config(const Engine& engine) {
  return config::patched(*config::defaults(), engine.config().json);
}

}  // namespace cerca::engine
