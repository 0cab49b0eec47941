#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "forest/forest.h"

// A model's ONNX has one float input, with a row for each result, and one output. Its metadata's
// "cerca.inputs" names the columns, with commas between; without that, they are the specification's 15.
namespace cerca::learn {

// One TreeEnsembleRegressor, from "features" to "score". The model has a forest.
std::string to_onnx(const Model& source);

std::vector<std::string> inputs_of(std::string_view onnx);

// Nothing unless the graph is one such ensemble, with sums and no transform.
std::optional<Forest> forest_in(std::string_view onnx);

// Whether some tensor's data is elsewhere. ONNX Runtime would read it from any file that the model names.
bool has_external_data(std::string_view onnx);

// It takes rows of the model's own inputs. Throws unless the model's shape is as above.
std::unique_ptr<forest::Scorer> runtime_scorer(std::string_view onnx);

// Throws if the model is broken. It has a forest if that gives the same scores as ONNX Runtime.
Model read_onnx(std::string onnx);

}  // namespace cerca::learn
