#pragma once

#include "engine/core.h"

namespace cerca::cli {

// Builds the index if need be, and leaves freeing it to the system: a large one delays the exit by seconds.
inline Engine with_index_until_exit(Engine engine) {
  static auto& kept = *new engine::SnapshotPtr;
  kept = engine.core().snapshot();
  return engine;
}

}  // namespace cerca::cli
