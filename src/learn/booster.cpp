#include "learn/booster.h"

#include <LightGBM/c_api.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <ranges>
#include <thread>

#include "learn/position_bias.h"
#include "text/fold.h"

namespace cerca::learn {
namespace {

std::string monotone_constraints(const Inputs& inputs) {
  const auto direction_of = [](const std::string& name) {
    return static_cast<int>(feature_named(name).direction);
  };
  return fmt::to_string(fmt::join(inputs.names() | std::views::transform(direction_of), ","));
}

void check(int status) {
  if (status != 0) throw Error("lightgbm_failed", {{"detail", text::trim(LGBM_GetLastError())}});
}

std::string parameters_for(const Inputs& inputs, const BoostOptions& options, std::size_t rows) {
  // Threads spin as they wait for each other, which on a busy machine costs more than little data does.
  constexpr std::size_t kRowsForAThread = 100'000;
  const std::size_t threads =
      options.threads > 0
          ? static_cast<std::size_t>(options.threads)
          : std::min<std::size_t>(1 + rows / kRowsForAThread, std::thread::hardware_concurrency());
  Parameters values{{"objective", "lambdarank"},
                    {"monotone_constraints", monotone_constraints(inputs)},
                    {"max_depth", std::to_string(options.depth)},
                    {"num_leaves", std::to_string(1 << std::min(options.depth, 10))},
                    {"learning_rate", "0.1"},
                    {"min_data_in_leaf", "100"},
                    {"bagging_fraction", "0.5"},
                    {"bagging_freq", "1"},
                    {"feature_fraction", "0.5"},
                    {"deterministic", "true"},
                    {"force_col_wise", "true"},
                    {"num_threads", std::to_string(threads)},
                    {"verbosity", "-1"}};
  // A deeper tree finds an interaction only if it sees both features, and with steep gains it learns the few
  // hires by heart.
  if (options.depth > 1) {
    values["feature_fraction"] = "1";
    values["learning_rate"] = "0.03";
    values["label_gain"] = "0,1,2,3,4";
    values["lambdarank_norm"] = "false";
  }
  for (const auto& [key, value] : options.parameters) values[key] = value;
  std::string joined;
  for (const auto& [key, value] : values) joined += fmt::format("{}={} ", key, value);
  return joined;
}

// One "key=1 2 3" line of a tree in LightGBM's text format.
std::vector<double> numbers_in(std::string_view tree, std::string_view key) {
  const std::size_t start = tree.find(fmt::format("\n{}=", key)) + key.size() + 2;
  std::vector<double> numbers;
  for (const auto number : text::split(tree.substr(start, tree.find('\n', start) - start), " "))
    numbers.push_back(std::stod(std::string(number)));
  return numbers;
}

Tree read_tree(std::string_view text) {
  constexpr float kZero = 1e-35F;  // LightGBM reads anything this small as 0.
  const std::vector<double> features = numbers_in(text, "split_feature");
  const std::vector<double> thresholds = numbers_in(text, "threshold");
  const std::vector<double> decisions = numbers_in(text, "decision_type");
  const std::vector<double> lefts = numbers_in(text, "left_child");
  const std::vector<double> rights = numbers_in(text, "right_child");
  const auto place = [&](double child) {
    return static_cast<std::uint32_t>(child >= 0 ? child : static_cast<double>(features.size()) - child - 1);
  };
  Tree tree;
  for (std::size_t i = 0; i < features.size(); ++i) {
    const auto decision = static_cast<unsigned>(decisions[i]);
    if ((decision & 1) != 0 || (decision >> 2) == 1 || text.contains("is_linear=1")) {
      throw Error("unsupported_parameters", {{"field", "parameters"}});
    }
    // A feature that was never missing in training has its missing values taken for 0.
    const bool missing_goes_left = (decision >> 2) == 2 ? (decision & 2) != 0 : 0 <= thresholds[i];
    const float threshold = forest::round_down(thresholds[i]);
    tree.push_back({static_cast<std::int32_t>(features[i]),
                    threshold == -kZero ? std::nextafter(threshold, -1.0F) : threshold, missing_goes_left,
                    place(lefts[i]), place(rights[i])});
  }
  for (const double value : numbers_in(text, "leaf_value"))
    tree.push_back({.value = static_cast<float>(value)});
  return tree;
}

}  // namespace

Booster::Booster(std::span<const ExampleGroup> groups, const Inputs& inputs, const BoostOptions& options)
    : input_count_(static_cast<int>(inputs.size())),
      dataset_(nullptr, LGBM_DatasetFree),
      handle_(nullptr, LGBM_BoosterFree) {
  const PositionBias bias(groups);
  std::vector<float> rows;
  std::vector<float> labels;
  std::vector<double> starts;
  std::vector<std::int32_t> sizes;
  for (const ExampleGroup& group : groups) {
    // It would give no pair to compare.
    if (!group.has_positive()) continue;
    if (group.is_ordered_by_words && !options.takes_pages_ordered_by_words) continue;
    sizes.push_back(static_cast<std::int32_t>(group.examples.size()));
    for (const Example& example : group.examples) {
      inputs.append_row(group.features(example), rows);
      labels.push_back(example.label);
      starts.push_back(bias.of(example));
    }
  }
  const std::string parameters = parameters_for(inputs, options, labels.size());
  const auto count = static_cast<int>(labels.size());
  check(LGBM_DatasetCreateFromMat(rows.data(), C_API_DTYPE_FLOAT32, count, input_count_, 1,
                                  parameters.c_str(), nullptr, std::out_ptr(dataset_)));
  check(LGBM_DatasetSetField(dataset_.get(), "label", labels.data(), count, C_API_DTYPE_FLOAT32));
  check(LGBM_DatasetSetField(dataset_.get(), "init_score", starts.data(), count, C_API_DTYPE_FLOAT64));
  check(LGBM_DatasetSetField(dataset_.get(), "group", sizes.data(), static_cast<int>(sizes.size()),
                             C_API_DTYPE_INT32));
  check(LGBM_BoosterCreate(dataset_.get(), parameters.c_str(), std::out_ptr(handle_)));
  for (int tree = 0; tree < options.trees; ++tree) {
    // With half the features, a round that finds no split does not mean that the next will not.
    int found_no_split = 0;
    check(LGBM_BoosterUpdateOneIter(handle_.get(), &found_no_split));
    if (options.after_each_tree) options.after_each_tree();
  }
}

Forest Booster::forest() const {
  std::string model;
  std::int64_t size = 0;
  for (int pass = 0; pass < 2; ++pass) {
    model.resize(static_cast<std::size_t>(size));
    check(LGBM_BoosterSaveModelToString(handle_.get(), 0, -1, 0, size, &size, model.data()));
  }
  Forest forest;
  for (std::size_t start = 0; (start = model.find("\nTree=", start + 1)) != std::string::npos;) {
    forest.trees.push_back(
        read_tree(std::string_view(model).substr(start, model.find("\nshrinkage=", start) + 1 - start)));
  }
  return forest;
}

std::vector<float> Booster::importance() const {
  std::vector<double> gains(static_cast<std::size_t>(input_count_));
  check(LGBM_BoosterFeatureImportance(handle_.get(), 0, C_API_FEATURE_IMPORTANCE_GAIN, gains.data()));
  const double total = std::ranges::fold_left(gains, 1e-300, std::plus());
  std::vector<float> shares(gains.size());
  std::ranges::transform(gains, shares.begin(),
                         [&](double gain) { return static_cast<float>(gain / total); });
  return shares;
}

std::vector<double> Booster::predict(forest::Rows rows) const {
  std::vector<double> scores(rows.size());
  std::int64_t count = 0;
  check(LGBM_BoosterPredictForMat(handle_.get(), rows.values.data(), C_API_DTYPE_FLOAT32,
                                  static_cast<int>(rows.size()), input_count_, 1, C_API_PREDICT_RAW_SCORE, 0,
                                  -1, "", &count, scores.data()));
  return scores;
}

}  // namespace cerca::learn
