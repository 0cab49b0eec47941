#include <fmt/format.h>

#include "cerca/marketplace.h"
#include "config/config.h"
#include "forest/model.h"
#include "learn/onnx.h"
#include "learn/trainer.h"

namespace cerca {
namespace {

using namespace learn;

constexpr double kTrainingShare = 0.7;
constexpr std::size_t kFewestPositiveSearches = 50;  // On each side of the split.
// In standard errors. A model that the held-out searches helped to choose faces a higher bar.
constexpr double kSecondChanceZ = 0.4;

std::size_t count_positive(std::span<const ExampleGroup> groups) {
  return static_cast<std::size_t>(std::ranges::count_if(
      groups, [](const ExampleGroup& group) { return group.has_positive() && !group.is_ordered_by_words; }));
}

// How many more searches make the log `factor` times as long. It is an estimate, so it has two digits.
std::size_t more_searches_for(double factor, std::size_t searches) {
  const double more = std::max(1.0, (factor - 1) * static_cast<double>(searches));
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(more)) - 1));
  return static_cast<std::size_t>(std::ceil(more / unit) * unit);
}

// The log, split by time. The verdict of `counts` is empty if there is enough.
struct TrainingData {
  TrainingData(const Engine& engine, const TrainOptions& options)
      : config(config::parse(engine.config().json)),
        dataset(collect_examples(engine, SearchHistory(engine),
                                 {options.exclude_providers, options.exclude_users, options.exclude_dates})),
        counts{.simulated = is_simulated(engine),
               .searches = dataset.groups.size(),
               .results_needed = config->learning.min_results} {
    for (const ExampleGroup& group : dataset.groups) {
      counts.results += group.examples.size();
      counts.positives += static_cast<std::size_t>(std::ranges::count_if(group.examples, &Example::label));
    }
    const auto later =
        dataset.groups.begin() +
        static_cast<std::ptrdiff_t>(kTrainingShare * static_cast<double>(dataset.groups.size()));
    const auto of_other_sorts = std::stable_partition(
        later, dataset.groups.end(), [](const ExampleGroup& group) { return group.sort == Sort::relevance; });
    const auto by_words = std::stable_partition(
        later, of_other_sorts, [](const ExampleGroup& group) { return !group.is_ordered_by_words; });
    split.training = {dataset.groups.begin(), later};
    split.held_out = {later, of_other_sorts};
    split.judged = {later, by_words};
    say_what_is_missing();
  }

  void say_what_is_missing() {
    const std::size_t fewest_positive =
        std::min(count_positive(split.training), count_positive(split.judged));
    if (counts.results < counts.results_needed) {
      counts.verdict =
          fmt::format("there are {} shown results, and training needs {}: {} more", counts.results,
                      counts.results_needed, counts.results_needed - counts.results);
    } else if (counts.positives == 0) {
      counts.verdict = "no result has a click, contact or hire; report them to /v1/events";
    } else if (fewest_positive < kFewestPositiveSearches) {
      counts.verdict = fmt::format(
          "{} earlier searches and {} later relevance searches have a click, and each part needs {}",
          count_positive(split.training), count_positive(split.judged), kFewestPositiveSearches);
    }
    if (counts.verdict.empty() || fewest_positive == 0) return;
    counts.more_searches_needed = more_searches_for(
        std::max(static_cast<double>(counts.results_needed) / static_cast<double>(counts.results),
                 static_cast<double>(kFewestPositiveSearches) / static_cast<double>(fewest_positive)),
        counts.searches);
  }

  TrainReport with_notice(TrainReport report) const {
    if (dataset.untrusted_searches > 0)
      report.verdict += ". " + untrusted_searches_notice(dataset.untrusted_searches);
    return report;
  }

  config::ConfigPtr config;
  Dataset dataset;
  Trainer::Split split{dataset};
  TrainReport counts;
};

void give_verdict(Lead lead, TrainReport& report) {
  using enum TrainReport::Outcome;
  const std::string live =
      report.compared_with == kFormula ? "the formula" : fmt::format("model {}", report.compared_with);
  report.passed = lead.least() >= report.z_needed;
  report.outcome = report.passed                                           ? better
                   : std::max(lead.raw, lead.centered) <= -report.z_needed ? worse
                                                                           : cannot_tell;
  if (report.outcome != cannot_tell) {
    report.verdict = fmt::format("the new model is {} than {}, judging by the latest {} searches",
                                 report.passed ? "better" : "worse", live, report.held_out_searches);
    return;
  }
  report.verdict = fmt::format("cannot tell yet whether the new model is better than {}", live);
  // A real lead grows with the root of the number of searches. A smaller one than this says nothing.
  constexpr double kFaintestZ = 0.75;
  if (lead.least() < kFaintestZ) {
    report.verdict += fmt::format(
        ": the latest {} searches show no gain, and one too small for them would take over {} more to show",
        report.held_out_searches, more_searches_for(4, report.searches));
    return;
  }
  report.more_searches_needed =
      more_searches_for(std::pow(report.z_needed / lead.least(), 2), report.searches);
  report.verdict += fmt::format(": it leads in the latest {} searches, and about {} more should settle it",
                                report.held_out_searches, *report.more_searches_needed);
}

void judge(const TrainingData& data, const std::optional<Model>& live, const Model& model,
           TrainReport& report) {
  const std::span<const ExampleGroup> judged = data.split.judged;
  report.held_out_searches = judged.size();
  report.held_out_without_positive = judged.size() - count_positive(judged);
  Scores holder = formula_scores(judged);
  report.quality.push_back({"formula", measure_ndcg(judged, holder)});
  if (live) {
    holder = scores_by(*live, data.dataset, judged);
    report.quality.push_back({"live", measure_ndcg(judged, holder)});
  }
  const Scores challenger = scores_by(model, data.dataset, judged);
  report.quality.push_back({"new", measure_ndcg(judged, challenger)});
  const Lead lead = lead_at_equal_positions(judged, challenger, holder);
  report.z_raw = lead.raw;
  report.z_centered = lead.centered;
  give_verdict(lead, report);
}

void describe(const Trial& trial, const TrainingData& data, TrainReport& report) {
  const Model& model = trial.model;
  report.trained = true;
  report.trees = static_cast<int>(model.forest->trees.size());
  report.depth = trial.recipe.depth;
  report.inputs = model.inputs;
  report.importance = trial.importance;
  report.preferences = preferences_of(*forest::scorer_for(model, {}), {model.inputs, data.dataset.features},
                                      data.split.held_out);
}

std::set<FeatureGroup> groups_of(const std::optional<Model>& model) {
  std::set<FeatureGroup> groups;
  for (const std::string& input : model ? model->inputs : std::vector<std::string>())
    groups.insert(feature_named(input).group);
  return groups;
}

// It was judged against what was live then, and may be no better than another.
void promote_if_still_due(Engine& engine, TrainReport& report) {
  try {
    promote_model(engine, *report.model, report.compared_with);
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
  Trainer trainer(options);
  const std::int64_t live_id = live_model(engine);
  const TrainingData data(engine, options);
  TrainReport report = data.counts;
  if (!report.verdict.empty()) return data.with_notice(report);

  const auto live = live_id == kFormula ? std::nullopt : std::optional(load_model(engine, live_id));
  auto [trial, groups, had_second_chance] =
      trainer.choose(data.split, data.config->learning.feature_groups, groups_of(live));
  report.compared_with = live_id;
  report.groups = std::move(groups);
  report.z_needed = data.config->learning.promotion_z + (had_second_chance ? kSecondChanceZ : 0);
  judge(data, live, trial.model, report);
  if (report.passed) trial = trainer.fit(data.dataset, data.dataset.groups, trial.recipe);
  describe(trial, data, report);
  if (report.passed || options.keep_losers) {
    trial.model.onnx = to_onnx(trial.model);
    report.model = store_model(
        engine, trial.model,
        fmt::format("trained on {} {}results", report.results, report.simulated ? "simulated " : ""),
        data.with_notice(report));
  }
  if (options.promote && report.passed) promote_if_still_due(engine, report);
  return data.with_notice(report);
}

}  // namespace cerca
