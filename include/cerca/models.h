#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cerca/engine.h"
#include "cerca/train_report.h"

// The models that a store keeps, and which of them ranks. learning.h trains them, and reads and writes ONNX.
namespace cerca {

// The id that stands for ranking with no model.
inline constexpr std::int64_t kFormula = 0;
inline constexpr std::size_t kMaxModelBytes = 64 << 20;

struct TreeNode {
  static constexpr std::int32_t kLeaf = -1;
  std::int32_t feature = kLeaf;  // Its position among the model's inputs.
  float value = 0;               // A leaf's score; otherwise, features up to and including this go left.
  bool missing_goes_left = false;
  std::uint32_t left = 0;  // Children come after their parent.
  std::uint32_t right = 0;
};

using Tree = std::vector<TreeNode>;  // The root first.

// Its score is `base` plus one leaf of each tree.
struct Forest {
  float base = 0;
  std::vector<Tree> trees;
};

struct Model {
  std::optional<Forest> forest;  // Absent if only ONNX Runtime can run it.
  std::string onnx;
  // The features that it takes, in its own order.
  std::vector<std::string> inputs{kFeatureNames.begin(), kFeatureNames.end()};
};

struct ModelInfo {
  std::int64_t id = 0;
  Time created_at;
  std::string origin;
  std::size_t trees = 0;  // 0 if it is not a plain tree ensemble.
  int depth = 0;
  bool live = false;
  std::optional<TrainReport> report;  // If it was trained here. `promoted` is whether it has ever been live.
};

std::vector<ModelInfo> list_models(const Engine& engine);
Model load_model(const Engine& engine, std::int64_t id);
// Returns its id. It is not live until it is promoted.
std::int64_t store_model(Engine& engine, const Model& model, const std::string& origin,
                         const std::optional<TrainReport>& report = {});

// The last one promoted, unless the configuration pins another.
std::int64_t live_model(const Engine& engine);
// With `if_live`, a conflict unless that is still the live one.
void promote_model(Engine& engine, std::int64_t id, std::optional<std::int64_t> if_live = {});
// Undoes the last promotion, and pauses scheduled training. Returns what is then live.
std::int64_t roll_back_model(Engine& engine);

struct ModelChange {
  Time at;
  std::int64_t live = 0;
};
// Each promotion and rollback, oldest first.
std::vector<ModelChange> model_history(const Engine& engine);

// True once each learning.retrain_days, for one of all the processes that share the store.
bool claim_retraining(Engine& engine);

}  // namespace cerca
