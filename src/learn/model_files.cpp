#include "cerca/learning.h"
#include "learn/onnx.h"

namespace cerca {

std::string export_model(const Engine& engine, std::optional<std::int64_t> id) {
  if (!id) id = live_model(engine);
  if (*id == kFormula) throw Error("no_live_model", {{"field", "model"}});
  Model model = load_model(engine, *id);
  return model.onnx.empty() ? learn::to_onnx(model) : std::move(model.onnx);
}

std::int64_t import_model(Engine& engine, std::string onnx) {
  return store_model(engine, learn::read_onnx(std::move(onnx)), "imported");
}

}  // namespace cerca
