#pragma once

#include "forest/forest.h"

namespace cerca::forest {

// The quickest way that a program opened with `options` has to run the model; null if it has none. The
// scorer takes rows of the whole feature `table`, and gives the model the inputs that it names.
std::unique_ptr<Scorer> scorer_for(const Model& model, std::span<const FeatureInfo> table,
                                   const OpenOptions& options, bool prefers_onnx_runtime = false);

}  // namespace cerca::forest
