#include <fmt/format.h>
#include <onnxruntime/core/session/onnxruntime_cxx_api.h>

#include <algorithm>
#include <random>

#include "cerca/learning.h"
#include "learn/onnx.h"

namespace cerca::learn {
namespace {

Ort::Session open_session(std::string_view onnx) {
  // Never destroyed: a session may outlive main.
  static const Ort::Env& environment =
      (new Ort::Env(ORT_LOGGING_LEVEL_FATAL, "cerca"))->DisableTelemetryEvents();
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1).SetLogSeverityLevel(ORT_LOGGING_LEVEL_FATAL);
  // It would also take its own format, which has_external_data cannot read.
  options.AddConfigEntry("session.load_model_format", "ONNX");
  return {environment, onnx.data(), onnx.size(), options};
}

class RuntimeScorer final : public forest::Scorer {
 public:
  explicit RuntimeScorer(std::string_view onnx)
      : session_(open_session(onnx)), columns_(std::ssize(inputs_of(onnx))) {
    if (session_.GetInputCount() != 1 || session_.GetOutputCount() != 1) throw Error("model_ports");
    const Ort::TypeInfo type = session_.GetInputTypeInfo(0);
    const std::vector<std::int64_t> shape = type.GetTensorTypeAndShapeInfo().GetShape();
    if (type.GetTensorTypeAndShapeInfo().GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT ||
        shape.size() != 2 || shape[0] > 0 || shape[1] != columns_ || columns_ == 0) {
      throw Error("model_input_shape", {{"inputs", columns_}});
    }
    input_ = session_.GetInputNames()[0];
    output_ = session_.GetOutputNames()[0];
  }

  void score(forest::Rows rows, std::span<float> scores) const override {
    const std::int64_t shape[] = {std::ssize(rows), columns_};
    const Ort::Value features = Ort::Value::CreateTensor<float>(
        memory_, const_cast<float*>(rows.values.data()), rows.values.size(), shape, 2);
    const char* input = input_.c_str();
    const char* output = output_.c_str();
    const auto results = session_.Run(Ort::RunOptions(nullptr), &input, &features, 1, &output, 1);
    const auto info = results[0].GetTensorTypeAndShapeInfo();
    if (info.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT || info.GetElementCount() != rows.size())
      throw Error("model_output_shape");
    std::copy_n(results[0].GetTensorData<float>(), rows.size(), scores.begin());
  }

 private:
  mutable Ort::Session session_;  // Run is safe from many threads, but not const.
  std::int64_t columns_;
  Ort::MemoryInfo memory_ = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  std::string input_;
  std::string output_;
};

// Values of each feature's usual size, missing wherever it can be.
std::vector<float> probe_rows(std::span<const std::string> inputs) {
  constexpr std::size_t kRows = 500;
  std::mt19937 random(1);
  std::vector<float> rows(kRows * inputs.size());
  for (std::size_t column = 0; column < inputs.size(); ++column) {
    const FeatureInfo feature = feature_named(inputs[column]);
    std::uniform_real_distribution usual(0.0F, feature.usual_most);
    for (std::size_t row = 0; row < kRows; ++row)
      rows[row * inputs.size() + column] = feature.may_be_missing && random() % 5 == 0 ? NAN : usual(random);
  }
  return rows;
}

}  // namespace

std::unique_ptr<forest::Scorer> runtime_scorer(std::string_view onnx) {
  try {
    return std::make_unique<RuntimeScorer>(onnx);
  } catch (const Ort::Exception& error) {
    throw Error("model_unloadable", {{"detail", error.what()}});
  }
}

Model read_onnx(std::string onnx) {
  if (onnx.size() > kMaxModelBytes) throw Error("model_too_large");
  if (has_external_data(onnx)) throw Error("model_external_data");
  const auto runtime = runtime_scorer(onnx);
  Model model{forest_in(onnx), {}, inputs_of(onnx)};
  model.onnx = std::move(onnx);
  const std::vector<float> values = probe_rows(model.inputs);
  const forest::Rows rows{values, model.inputs.size()};
  std::vector<float> scores(rows.size());
  try {
    runtime->score(rows, scores);
  } catch (const Ort::Exception& error) {
    throw Error("model_fails", {{"detail", error.what()}});
  }
  if (!std::ranges::all_of(scores, [](float score) { return std::isfinite(score); }))
    throw Error("model_gives_nan");

  if (!model.forest) return model;
  std::vector<float> ours(rows.size());
  forest::plain_scorer(*model.forest)->score(rows, ours);
  const bool agrees = std::ranges::equal(
      ours, scores, [](float a, float b) { return std::abs(a - b) <= 1e-5F * std::max(1.0F, std::abs(b)); });
  if (!agrees) model.forest.reset();
  return model;
}

}  // namespace cerca::learn

decltype(cerca::OpenOptions::onnx_runtime) cerca::onnx_runtime() { return learn::runtime_scorer; }
