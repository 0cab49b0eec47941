#include "forest/model.h"

#include <algorithm>
#include <cmath>

namespace cerca::forest {
namespace {

// An input that the table lacks, as a newer cerca's model may have, is missing from every row.
class InputPicker final : public Scorer {
 public:
  InputPicker(std::unique_ptr<Scorer> scorer, std::span<const std::string> inputs,
              std::span<const FeatureInfo> table)
      : scorer_(std::move(scorer)) {
    for (const std::string& input : inputs)
      columns_.push_back(
          static_cast<std::size_t>(std::ranges::find(table, input, &FeatureInfo::name) - table.begin()));
  }

  void score(Rows rows, std::span<float> scores) const override {
    std::vector<float> picked;
    picked.reserve(rows.size() * columns_.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (const std::size_t column : columns_)
        picked.push_back(column < rows.width ? rows[row][column] : NAN);
    }
    scorer_->score({picked, columns_.size()}, scores);
  }

  std::size_t steps_per_row() const override { return scorer_->steps_per_row(); }

 private:
  std::unique_ptr<Scorer> scorer_;
  std::vector<std::size_t> columns_;
};

std::unique_ptr<Scorer> scorer_of_inputs(const Model& model, const OpenOptions& options,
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

}  // namespace

std::unique_ptr<Scorer> scorer_for(const Model& model, std::span<const FeatureInfo> table,
                                   const OpenOptions& options, bool prefers_onnx_runtime) {
  std::unique_ptr<Scorer> scorer = scorer_of_inputs(model, options, prefers_onnx_runtime);
  if (!scorer || std::ranges::equal(model.inputs, table, {}, {}, &FeatureInfo::name)) return scorer;
  return std::make_unique<InputPicker>(std::move(scorer), model.inputs, table);
}

}  // namespace cerca::forest
