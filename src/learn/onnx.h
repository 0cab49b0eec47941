#pragma once

#include <optional>
#include <string>

#include "forest/forest.h"

namespace cerca::learn {

inline constexpr std::size_t kMaxModelBytes = 64 << 20;

// One TreeEnsembleRegressor, from "features" [N, 15] to "score" [N, 1].
std::string to_onnx(const forest::Forest& forest);

// Nothing unless the graph is one such ensemble, with sums and no transform.
std::optional<forest::Forest> forest_in(std::string_view onnx);

// Whether some tensor's data is elsewhere. ONNX Runtime would read it from any file that the model names.
bool has_external_data(std::string_view onnx);

// Throws unless the model has one float input of 15 features and one output.
std::unique_ptr<forest::Scorer> runtime_scorer(std::string_view onnx);

// Throws if the model is broken. Returns its forest if that gives the same scores as ONNX Runtime.
std::optional<forest::Forest> check_onnx(std::string_view onnx);

}  // namespace cerca::learn
