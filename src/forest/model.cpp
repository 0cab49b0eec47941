#include "forest/model.h"

namespace cerca::forest {

std::unique_ptr<Scorer> scorer_for(const Model& model, const OpenOptions& options,
                                   bool prefers_onnx_runtime) {
  auto scorer = model.forest ? vector_scorer(*model.forest) : nullptr;
  try {
    if (options.onnx_runtime && !model.onnx.empty() && (!scorer || prefers_onnx_runtime))
      return options.onnx_runtime(model.onnx);
  } catch (const Error& error) {
    if (options.on_trouble) options.on_trouble(error);
  }
  return scorer || !model.forest ? std::move(scorer) : plain_scorer(*model.forest);
}

}  // namespace cerca::forest
