#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cerca/engine.h"
#include "cerca/models.h"

// Learning to rank from the log. Link cerca::learn, which brings LightGBM and ONNX Runtime.
namespace cerca {

struct TrainOptions {
  bool promote = false;     // Go live if the new model beats what is live.
  bool keep_losers = true;  // Store the model even if it does not.
  // Left out, besides those that the configuration leaves out. Dates are like "2026-12-01..2026-12-07".
  std::vector<std::string> exclude_providers;
  std::vector<std::string> exclude_users;
  std::vector<std::string> exclude_dates;
  // With neither, the shallowest model that validation does not clearly beat.
  std::optional<int> trees;
  std::optional<int> depth;
  std::string parameters;  // LightGBM's own, as "key=value key=value", by any of their names.
  int threads = 0;         // 0 is up to one for each core, as the data needs.
  // Returning false gives up, with nothing stored.
  std::function<bool(double share_done)> on_progress;
};

TrainReport train(Engine& engine, const TrainOptions& options = {});

// Only the counts and the verdict: whether there is enough to train on.
TrainReport count_training_data(const Engine& engine);

// Trains and promotes if learning.retrain_days have passed since the last time, in this process or any other.
std::optional<TrainReport> retrain_if_due(Engine& engine, TrainOptions options);

// As ONNX, with one float input of a row for each result, and one score output. The metadata's "cerca.inputs"
// names the columns, with commas between. The live model, unless another is named.
std::string export_model(const Engine& engine, std::optional<std::int64_t> id = {});
// Stores it, but does not promote it. Refused unless it gives a finite score for each row of features.
std::int64_t import_model(Engine& engine, std::string onnx);

// For OpenOptions::onnx_runtime.
decltype(OpenOptions::onnx_runtime) onnx_runtime();

}  // namespace cerca
