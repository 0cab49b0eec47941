#pragma once

#include "forest/forest.h"

namespace cerca::forest {

// The quickest way that a program opened with `options` has to run the model; null if it has none.
std::unique_ptr<Scorer> scorer_for(const Model& model, const OpenOptions& options,
                                   bool prefers_onnx_runtime = false);

}  // namespace cerca::forest
