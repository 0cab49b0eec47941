#include <fmt/format.h>

#include "learn/booster.h"
#include "learn/evaluation.h"
#include "learn/models.h"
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

struct Trial {
  Size size;
  forest::Forest forest;
  Features importance;
  Scores scores;
};

class Trainer {
 public:
  Trainer(const TrainOptions& options, std::span<const Group> held_out)
      : options_(options), held_out_(held_out) {}

  Trial fit(std::span<const Group> groups, Size size) {
    // How many fits there will be is not known ahead, so each takes a third of what is left.
    const double step = (1 - done_) / 3 / size.trees;
    const auto advance = [&] {
      done_ += step;
      if (options_.on_progress && !options_.on_progress(done_)) throw Error("training_stopped");
    };
    const Booster booster(groups, {size.trees, size.depth, options_.threads, options_.parameters, advance});
    Trial trial{size, booster.forest(), booster.importance()};
    trial.scores = score_examples(held_out_, engine::scorer_for({trial.forest}, false, {}).get());
    return trial;
  }

  Trial choose(std::span<const Group> groups) {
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
  std::span<const Group> held_out_;
  double done_ = 0;
};

config::Exclusions exclusions_for(const config::Config& config, const TrainOptions& options) {
  config::Exclusions exclusions = config.learning.exclusions;
  exclusions.providers.append_range(options.exclude_providers);
  exclusions.users.append_range(options.exclude_users);
  for (const std::string& dates : options.exclude_dates)
    exclusions.periods.push_back(parse_period(dates, config.market, "exclude_dates"));
  return exclusions;
}

std::size_t count_positive(std::span<const Group> groups) {
  return static_cast<std::size_t>(std::ranges::count_if(groups, &Group::has_positive));
}

// Empty if there is enough.
std::string what_is_missing(const TrainReport& report, std::span<const Group> training,
                            std::span<const Group> held_out) {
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
struct Material {
  Material(const Engine& engine, const TrainOptions& options)
      : history(engine),
        groups(collect_examples(history, exclusions_for(history.config(), options))),
        training(std::span(groups).first(
            static_cast<std::size_t>(kTrainingShare * static_cast<double>(groups.size())))),
        counts{.simulated = history.is_simulated(),
               .searches = groups.size(),
               .results_needed = history.config().learning.min_results} {
    for (const Group& group : groups) {
      counts.results += group.examples.size();
      counts.positives += static_cast<std::size_t>(std::ranges::count_if(group.examples, &Example::label));
    }
    std::ranges::copy_if(std::span(groups).subspan(training.size()), std::back_inserter(held_out),
                         [](const Group& group) { return group.sort == Sort::relevance; });
    counts.verdict = what_is_missing(counts, training, held_out);
  }

  History history;
  std::vector<Group> groups;
  std::span<const Group> training;
  std::vector<Group> held_out;
  TrainReport counts;
};

void judge(const Engine& engine, std::int64_t live, std::span<const Group> held_out, const Trial& trial,
           TrainReport& report) {
  Scores holder = score_examples(held_out, nullptr);
  report.quality.push_back({"formula", measure_ndcg(held_out, holder)});
  if (live != config::Learning::kFormula) {
    const auto body =
        engine.core().read([&](store::Store& store) { return engine::load_model_body(store, live); });
    holder =
        score_examples(held_out, engine::scorer_for(body, false, {.onnx_runtime = onnx_runtime()}).get());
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

}  // namespace

TrainReport count_training_data(const Engine& engine) {
  TrainReport report = Material(engine, {}).counts;
  if (report.verdict.empty()) report.verdict = "there is enough to train on";
  return report;
}

TrainReport train(Engine& engine, const TrainOptions& options) {
  if (options.trees) text::check_range("trees", *options.trees, 1, 5000);
  if (options.depth) text::check_range("depth", *options.depth, 1, 12);
  const std::int64_t live = engine.core().read(engine::load_model_in_use);
  const Material material(engine, options);
  const auto& [history, groups, training, held_out, counts] = material;
  const config::Learning& settings = history.config().learning;
  TrainReport report = counts;
  if (!report.verdict.empty()) return report;

  Trainer trainer(options, held_out);
  Trial trial = trainer.choose(training);
  // The same searches chose the depth, so a deeper model has had a second chance, and faces a higher bar.
  report.z_needed = settings.promotion_z + (trainer.went_deeper ? 0.4 : 0);
  judge(engine, live, held_out, trial, report);
  if (report.passed) trial = trainer.fit(groups, trial.size);
  report.trained = true;
  report.trees = static_cast<int>(trial.forest.trees.size());
  report.depth = trial.size.depth;
  report.importance = trial.importance;
  report.held_out_searches = held_out.size();
  report.held_out_without_positive = held_out.size() - count_positive(held_out);
  if (!report.passed && !options.keep_losers) return report;

  const engine::ModelBody body{trial.forest, to_onnx(trial.forest)};
  engine.core().commit([&](engine::Session& session) {
    report.model = store_model(
        session, body,
        fmt::format("trained on {} {}results", report.results, report.simulated ? "simulated " : ""));
    if (!options.promote || !report.passed) return;
    report.promoted = !session.config.learning.model && engine::load_model_in_use(session.store) == live;
    if (report.promoted) return make_live(session, *report.model);
    report.verdict += session.config.learning.model ? "; but the configuration pins learning.model"
                                                    : "; but what is live changed meanwhile";
  });
  return report;
}

}  // namespace cerca
