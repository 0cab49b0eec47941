#include "learn/booster.h"

#include <LightGBM/c_api.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <ranges>
#include <thread>

#include "stats/moments.h"
#include "stats/ranking.h"
#include "text/fold.h"

namespace cerca::learn {
namespace {

int feature_count() { return static_cast<int>(feature_table().size()); }

std::string monotone_constraints() {
  const auto direction_of = [](const FeatureInfo& feature) { return static_cast<int>(feature.direction); };
  return fmt::to_string(fmt::join(feature_table() | std::views::transform(direction_of), ","));
}

void check(int status) {
  if (status != 0) throw Error("lightgbm_failed", {{"detail", text::trim(LGBM_GetLastError())}});
}

std::string parameters_for(const BoostOptions& options, std::size_t rows) {
  // Threads spin as they wait for each other, which on a busy machine costs more than little data does.
  constexpr std::size_t kRowsForAThread = 100'000;
  const std::size_t threads =
      options.threads > 0
          ? static_cast<std::size_t>(options.threads)
          : std::min<std::size_t>(1 + rows / kRowsForAThread, std::thread::hardware_concurrency());
  std::map<std::string, std::string> values{{"objective", "lambdarank"},
                                            {"monotone_constraints", monotone_constraints()},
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
  for (const std::string_view setting : text::split(options.parameters, " ")) {
    const auto parts = text::split(setting, "=");
    if (parts.size() != 2) throw Error("bad_parameter", {{"field", "parameters"}, {"value", setting}});
    values[std::string(parts[0])] = parts[1];
  }
  std::string joined;
  for (const auto& [key, value] : values) joined += fmt::format("{}={} ", key, value);
  return joined;
}

// People click what is on top. Starting each row from its position's log click rate leaves the trees only
// what position does not explain.
std::vector<double> position_bias(std::span<const ExampleGroup> groups) {
  constexpr std::size_t kPositions = 30;
  std::vector<stats::Moments> clicks(kPositions);
  for (const ExampleGroup& group : groups) {
    for (const Example& example : group.examples)
      clicks[std::min<std::size_t>(example.position, kPositions) - 1].add(example.label > 0 ? 1 : 0);
  }
  std::vector<double> negated_rates;
  std::vector<double> weights;
  for (const stats::Moments& position : clicks) {
    negated_rates.push_back(-(position.sum + 0.5) / (position.count + 100));
    weights.push_back(position.count + 1);
  }
  std::vector<double> bias = stats::monotone_fit(negated_rates, weights);
  for (double& value : bias) value = std::log(-value);
  return bias;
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

Booster::Booster(std::span<const ExampleGroup> groups, const BoostOptions& options)
    : dataset_(nullptr, LGBM_DatasetFree), handle_(nullptr, LGBM_BoosterFree) {
  const std::vector<double> bias = position_bias(groups);
  std::vector<float> rows;
  std::vector<float> labels;
  std::vector<double> starts;
  std::vector<std::int32_t> sizes;
  for (const ExampleGroup& group : groups) {
    // It would give no pair to compare.
    if (!group.has_positive()) continue;
    sizes.push_back(static_cast<std::int32_t>(group.examples.size()));
    for (const Example& example : group.examples) {
      rows.append_range(group.features(example));
      labels.push_back(example.label);
      starts.push_back(bias[std::min<std::size_t>(example.position, bias.size()) - 1]);
    }
  }
  const std::string parameters = parameters_for(options, labels.size());
  const auto count = static_cast<int>(labels.size());
  check(LGBM_DatasetCreateFromMat(rows.data(), C_API_DTYPE_FLOAT32, count, feature_count(), 1,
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

Features Booster::importance() const {
  std::vector<double> gains(feature_table().size());
  check(LGBM_BoosterFeatureImportance(handle_.get(), 0, C_API_FEATURE_IMPORTANCE_GAIN, gains.data()));
  const double total = std::ranges::fold_left(gains, 1e-300, std::plus());
  Features shares(gains.size());
  std::ranges::transform(gains, shares.begin(),
                         [&](double gain) { return static_cast<float>(gain / total); });
  return shares;
}

std::vector<double> Booster::predict(forest::Rows rows) const {
  std::vector<double> scores(rows.size());
  std::int64_t count = 0;
  check(LGBM_BoosterPredictForMat(handle_.get(), rows.values.data(), C_API_DTYPE_FLOAT32,
                                  static_cast<int>(rows.size()), feature_count(), 1, C_API_PREDICT_RAW_SCORE,
                                  0, -1, "", &count, scores.data()));
  return scores;
}

}  // namespace cerca::learn
