#include <fmt/format.h>

#include "cerca/marketplace.h"
#include "config/config.h"
#include "forest/model.h"
#include "learn/booster.h"
#include "learn/evaluation.h"
#include "learn/onnx.h"
#include "text/check.h"

namespace cerca {
namespace {

using namespace learn;

constexpr double kTrainingShare = 0.7;
constexpr std::size_t kFewestPositiveSearches = 50;  // On each side of the split.

struct Size {
  int trees;
  int depth;
};

// Each is tried only if the one before it was clearly better than its own predecessor.
constexpr Size kSizes[] = {{300, 1}, {150, 5}, {500, 6}};
constexpr double kDeeperZ = 1.28;  // In standard errors: nine chances in ten.

// Of every feature.
Model model_of(Forest forest) {
  Model model{std::move(forest)};
  model.inputs.clear();
  for (const FeatureInfo& feature : feature_table()) model.inputs.emplace_back(feature.name);
  return model;
}

Scores scores_by(const Model& model, std::span<const ExampleGroup> groups, const OpenOptions& options = {}) {
  return score_examples(groups, forest::scorer_for(model, feature_table(), options).get());
}

struct Trial {
  Size size;
  Model model;
  Features importance;
  Scores scores;
};

class Trainer {
 public:
  Trainer(const TrainOptions& options, std::span<const ExampleGroup> held_out)
      : options_(options), held_out_(held_out) {}

  Trial fit(std::span<const ExampleGroup> groups, Size size) {
    // How many fits there will be is not known ahead, so each takes a third of what is left.
    const double step = (1 - done_) / 3 / size.trees;
    const auto advance = [&] {
      done_ += step;
      if (options_.on_progress && !options_.on_progress(done_)) throw Error("training_stopped");
    };
    const Booster booster(groups, {size.trees, size.depth, options_.threads, options_.parameters, advance});
    Trial trial{size, model_of(booster.forest()), booster.importance()};
    trial.scores = scores_by(trial.model, held_out_);
    return trial;
  }

  Trial choose(std::span<const ExampleGroup> groups) {
    if (options_.trees || options_.depth)
      return fit(groups,
                 {options_.trees.value_or(kSizes[0].trees), options_.depth.value_or(kSizes[0].depth)});
    Trial best = fit(groups, kSizes[0]);
    for (const Size size : std::span(kSizes).subspan(1)) {
      Trial deeper = fit(groups, size);
      if (lead_at_equal_positions(held_out_, deeper.scores, best.scores).least() < kDeeperZ) break;
      best = std::move(deeper);
      went_deeper = true;
    }
    return best;
  }

  bool went_deeper = false;

 private:
  const TrainOptions& options_;
  std::span<const ExampleGroup> held_out_;
  double done_ = 0;
};

std::size_t count_positive(std::span<const ExampleGroup> groups) {
  return static_cast<std::size_t>(std::ranges::count_if(groups, &ExampleGroup::has_positive));
}

// Empty if there is enough.
std::string what_is_missing(const TrainReport& report, std::span<const ExampleGroup> training,
                            std::span<const ExampleGroup> held_out) {
  if (report.results < report.results_needed) {
    return fmt::format("there are {} shown results, and training needs {}: {} more", report.results,
                       report.results_needed, report.results_needed - report.results);
  }
  if (report.positives == 0) return "no result has a click, contact or hire; report them to /v1/events";
  if (std::min(count_positive(training), count_positive(held_out)) >= kFewestPositiveSearches) return {};
  return fmt::format(
      "{} earlier searches and {} later relevance searches have a click, and each part needs {}",
      count_positive(training), count_positive(held_out), kFewestPositiveSearches);
}

// The log, split by time. The verdict of `counts` is empty if there is enough.
struct TrainingData {
  TrainingData(const Engine& engine, const TrainOptions& options)
      : config(config::parse(engine.config().json)),
        groups(collect_examples(engine, SearchHistory(engine),
                                {options.exclude_providers, options.exclude_users, options.exclude_dates},
                                &untrusted)),
        training(std::span(groups).first(
            static_cast<std::size_t>(kTrainingShare * static_cast<double>(groups.size())))),
        counts{.simulated = is_simulated(engine),
               .searches = groups.size(),
               .results_needed = config->learning.min_results} {
    for (const ExampleGroup& group : groups) {
      counts.results += group.examples.size();
      counts.positives += static_cast<std::size_t>(std::ranges::count_if(group.examples, &Example::label));
    }
    std::ranges::copy_if(std::span(groups).subspan(training.size()), std::back_inserter(held_out),
                         [](const ExampleGroup& group) { return group.sort == Sort::relevance; });
    counts.verdict = what_is_missing(counts, training, held_out);
  }

  TrainReport with_notice(TrainReport report) const {
    if (untrusted > 0) report.verdict += ". " + untrusted_searches_notice(untrusted);
    return report;
  }

  std::size_t untrusted = 0;
  config::ConfigPtr config;
  std::vector<ExampleGroup> groups;
  std::span<const ExampleGroup> training;
  std::vector<ExampleGroup> held_out;
  TrainReport counts;
};

void judge(const Engine& engine, std::int64_t live, std::span<const ExampleGroup> held_out,
           const Trial& trial, TrainReport& report) {
  Scores holder = score_examples(held_out, nullptr);
  report.quality.push_back({"formula", measure_ndcg(held_out, holder)});
  if (live != kFormula) {
    holder = scores_by(load_model(engine, live), held_out, {.onnx_runtime = onnx_runtime()});
    report.quality.push_back({"live", measure_ndcg(held_out, holder)});
  }
  report.quality.push_back({"new", measure_ndcg(held_out, trial.scores)});
  const Lead lead = lead_at_equal_positions(held_out, trial.scores, holder);
  report.z_raw = lead.raw;
  report.z_centered = lead.centered;
  report.passed = lead.least() >= report.z_needed;
  report.verdict = fmt::format(
      "the new model {} {}: at equal positions it is {:.1f} standard errors ahead, and {:.2f} are needed",
      report.passed ? "beats" : "is not clearly better than",
      live == 0 ? "the formula" : fmt::format("model {}", live), lead.least(), report.z_needed);
}

// It was judged against `live`, and may be no better than another.
void promote_if_still_due(Engine& engine, std::int64_t live, TrainReport& report) {
  try {
    promote_model(engine, *report.model, live);
    report.promoted = true;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::conflict) throw;
    report.verdict += error.code() == "model_is_pinned" ? "; but the configuration pins learning.model"
                                                        : "; but what is live changed meanwhile";
  }
}

}  // namespace

std::optional<TrainReport> retrain_if_due(Engine& engine, TrainOptions options) {
  if (!claim_retraining(engine)) return std::nullopt;
  options.promote = true;
  options.keep_losers = false;
  return train(engine, options);
}

TrainReport count_training_data(const Engine& engine) {
  const TrainingData data(engine, {});
  TrainReport report = data.counts;
  if (report.verdict.empty()) report.verdict = "there is enough to train on";
  return data.with_notice(report);
}

TrainReport train(Engine& engine, const TrainOptions& options) {
  if (options.trees) text::check_range("trees", *options.trees, 1, 5000);
  if (options.depth) text::check_range("depth", *options.depth, 1, 12);
  const std::int64_t live = live_model(engine);
  const TrainingData data(engine, options);
  const auto& [untrusted, config, groups, training, held_out, counts] = data;
  TrainReport report = counts;
  if (!report.verdict.empty()) return data.with_notice(report);

  Trainer trainer(options, held_out);
  Trial trial = trainer.choose(training);
  // The same searches chose the depth, so a deeper model has had a second chance, and faces a higher bar.
  report.z_needed = config->learning.promotion_z + (trainer.went_deeper ? 0.4 : 0);
  judge(engine, live, held_out, trial, report);
  if (report.passed) trial = trainer.fit(groups, trial.size);
  report.trained = true;
  report.trees = static_cast<int>(trial.model.forest->trees.size());
  report.depth = trial.size.depth;
  report.importance = trial.importance;
  report.held_out_searches = held_out.size();
  report.held_out_without_positive = held_out.size() - count_positive(held_out);
  if (!report.passed && !options.keep_losers) return data.with_notice(report);

  trial.model.onnx = to_onnx(trial.model);
  report.model = store_model(
      engine, trial.model,
      fmt::format("trained on {} {}results", report.results, report.simulated ? "simulated " : ""));
  if (options.promote && report.passed) promote_if_still_due(engine, live, report);
  return data.with_notice(report);
}

}  // namespace cerca
