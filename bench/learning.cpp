// Trees, training and reports, and the simulation studies in full.
#include "cerca/learning.h"

#include <fmt/format.h>

#include <fstream>
#include <future>
#include <ranges>

#include "api/names.h"
#include "bench.h"
#include "cerca/experiments.h"
#include "cerca/report.h"
#include "learn/onnx.h"
#include "stats/moments.h"
#include "studies/studies.h"

namespace cerca::bench {

namespace {

Forest large_forest(const std::vector<ExampleGroup>& groups) {
  return learn::Booster(groups, learn::Inputs(Model().inputs),
                        {.trees = 500, .depth = 6, .parameters = {{"min_data_in_leaf", "5"}}})
      .forest();
}

// One for each seed, on two threads.
template <class Run>
auto for_seeds(std::uint64_t first, std::size_t count, const Run& run) {
  std::vector<std::invoke_result_t<Run, std::uint64_t>> results(count);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < count; i = next++) results[i] = run(first + i);
  };
  std::future<void> other = std::async(std::launch::async, work);
  work();
  other.get();
  return results;
}

// The customers were not tuned on these.
constexpr std::uint64_t kFirstSeed = 101;
constexpr std::size_t kSeeds = 10;

struct Outcome {
  Forecast hires;
  studies::Collusion collusion;
  double newcomers_share = 0;
  double newcomers_share_under_formula = 0;
};

std::vector<Outcome> outcomes_of(studies::Rounds rounds, int friends = 0) {
  return for_seeds(kFirstSeed, kSeeds, [&](std::uint64_t seed) {
    studies::Rounds own = rounds;
    own.seed = seed;
    const studies::RoundsResult result = studies::learn_in_rounds(own);
    Simulation& simulation = *result.simulation;
    Outcome outcome{result.forecast,
                    friends > 0 ? studies::collude(simulation, friends) : studies::Collusion()};
    if (own.by_hand || !comes_back(own.taste)) return outcome;
    outcome.newcomers_share = studies::newcomers_share(simulation, own);
    if (friends > 0) return outcome;
    promote_model(simulation.engine(), kFormula);
    outcome.newcomers_share_under_formula = studies::newcomers_share(simulation, own);
    return outcome;
  });
}

void report_mean(const std::string& name, std::span<const Outcome> outcomes, const auto& figure) {
  stats::Moments moments;
  for (const Outcome& outcome : outcomes) moments.add(figure(outcome));
  report(name, moments.mean());
}

void report_ratio(const std::string& name, std::span<const Outcome> above, std::span<const Outcome> below) {
  stats::Moments ratios;
  for (const auto& [a, b] : std::views::zip(above, below)) ratios.add(a.hires.served / b.hires.served);
  report(name, ratios.mean());
  report(name + ", its standard error", std::sqrt(ratios.variance_of_mean()));
}

void study_customers(Taste taste) {
  const std::string name = fmt::format("{}: ", api::kTasteNames[taste]);
  const std::vector<Outcome> all = outcomes_of({.taste = taste}, 50);
  const std::vector<Outcome> basic = outcomes_of({.taste = taste, .feature_groups = "[]"});
  const std::vector<Outcome> by_hand = outcomes_of({.taste = taste, .by_hand = true});
  const auto served = [](const Outcome& each) { return each.hires.served; };
  report_mean(name + "hires in 100 searches, by the formula", all,
              [](const Outcome& each) { return each.hires.formula; });
  report_mean(name + "with the 15 features", basic, served);
  report_mean(name + "with all features", all, served);
  report_mean(name + "with LightGBM by hand", by_hand, served);
  report_mean(name + "in the best order", all, [](const Outcome& each) { return each.hires.best; });
  report_ratio(name + "all features over the 15", all, basic);
  report_ratio(name + "all features over LightGBM by hand", all, by_hand);
  report_mean(name + "newcomers' share of first hires, under the formula", basic,
              [](const Outcome& each) { return each.newcomers_share_under_formula; });
  const auto newcomers_share = [](const Outcome& each) { return each.newcomers_share; };
  report_mean(name + "the same with the 15 features", basic, newcomers_share);
  report_mean(name + "the same with all features", all, newcomers_share);
  report_mean(name + "share of mediocre providers that ten friends bring into the first three", all,
              [](const Outcome& each) {
                return static_cast<double>(each.collusion.in_first_three) / each.collusion.friends;
              });
  report(name + "the lowest place from which any got there",
         static_cast<double>(std::ranges::max(
             all | std::views::transform([](const Outcome& each) { return each.collusion.lowest_start; }))));
  report_mean(name + "the places that they gain", all,
              [](const Outcome& each) { return each.collusion.places_gained; });
}

}  // namespace

// FILE
void make_model(Arguments arguments) {
  std::ofstream(arguments[0], std::ios::binary)
      << learn::to_onnx({large_forest(studies::random_groups(3000, 1))});
}

void time_trees(Arguments /*arguments*/) {
  const std::vector<ExampleGroup> groups = studies::random_groups(3000, 1);
  const Forest forest = large_forest(groups);
  std::vector<float> values;
  for (const ExampleGroup& group : groups) values.append_range(group.feature_values);
  const forest::Rows rows{values, kFeatureNames.size()};
  std::vector<float> scores(100);
  const auto cost_of = [&](const std::unique_ptr<forest::Scorer>& scorer) {
    return microseconds_each(200, [&](std::size_t i) { scorer->score(rows.subspan(i * 100, 100), scores); });
  };
  report("vector_us", cost_of(forest::vector_scorer(forest)));
  report("onnx_runtime_us", cost_of(learn::runtime_scorer(learn::to_onnx({forest}))));
}

// DB, which it makes.
void time_log(Arguments arguments) {
  using std::chrono::days;
  Simulation simulation(arguments[0], 1, Taste::interacting, studies::kEnd - days(20), studies::kEnd);
  Engine& engine = simulation.engine();
  start_experiment(engine, {.name = "same", .variants = {{{"control", "{}"}, {"treatment", "{}"}}}});
  simulation.run(100'000, days(2), 100'000);
  report("train_s",
         seconds_for([&] { report("train_results", static_cast<double>(train(engine).results)); }));
  simulation.run(900'000, days(18), 100'000);
  const auto best_of_two = [](const std::function<void()>& action) {
    return std::min(seconds_for(action), seconds_for(action));
  };
  report("verdict_s", best_of_two([&] { evaluate_experiment(engine, "same"); }));
  report("report_s", best_of_two([&] { make_report(engine, {}); }));
}

void study_learning(Arguments /*arguments*/) {
  for (const Taste taste :
       {Taste::thrifty, Taste::careful, Taste::interacting, Taste::neighborly, Taste::exacting}) {
    stats::Moments possible;
    stats::Moments first;
    stats::Moments second;
    for (const studies::LearningRun& run : for_seeds(
             1, kSeeds, [&](std::uint64_t seed) { return studies::learn_once(taste, seed, 3000, true); })) {
      possible.add(run.possible_ratio);
      first.add(run.share_of_gain);
      second.add(run.second_share_of_gain);
    }
    report(fmt::format("{}: best order's hires over the formula's", api::kTasteNames[taste]),
           possible.mean());
    report(fmt::format("{}: share of that gain after 3,000 searches", api::kTasteNames[taste]), first.mean());
    report(fmt::format("{}: and after a second round", api::kTasteNames[taste]), second.mean());
  }
  for (const Taste taste : {Taste::position, Taste::formula}) {
    const auto promotions = for_seeds(1, 100, [&](std::uint64_t seed) {
      return studies::learn_once(taste, seed, 3000, false).promoted ? 1 : 0;
    });
    report(fmt::format("{}: promotions in 100 seeds", api::kTasteNames[taste]),
           std::ranges::fold_left(promotions, 0, std::plus()));
  }
}

// TASTE
void study_records(Arguments arguments) {
  const Taste taste = api::kTasteNames.parse(arguments[0], "taste");
  if (comes_back(taste)) return study_customers(taste);
  report_ratio(arguments[0] + ": all features over the 15, where the new ones carry nothing",
               outcomes_of({.taste = taste}), outcomes_of({.taste = taste, .feature_groups = "[]"}));
}

void study_experiments(Arguments /*arguments*/) {
  report("A/A: share that ever name a winner", studies::share_decided(1000, 10'000, {0.35, 0.35}, false));
  report("A/A, a few users searching most: the same",
         studies::share_decided(1000, 10'000, {0.35, 0.35}, true));
  report("35% against 45%: share named within 2,500 users",
         studies::share_decided(1000, 2500, {0.35, 0.45}, false));
  for (const bool interleave : {false, true}) {
    stats::Moments searches;
    for (std::uint64_t seed = 1; seed <= 5; ++seed)
      searches.add(static_cast<double>(studies::searches_to_verdict(interleave, seed, 300'000)));
    report(fmt::format("searches to a verdict: {}", interleave ? "interleaved" : "split"), searches.mean());
  }

  const auto report_coverage = [](const std::string& name, studies::Coverage coverage) {
    report(name + ": intervals of 100 that cover the truth", coverage.covered);
    report(name + ": mean width", coverage.mean_width);
  };
  report_coverage("affinity", studies::affinity_coverage(100));
  for (int stars = 2; const studies::Coverage& coverage : studies::star_value_coverage(100))
    report_coverage(fmt::format("value of {} stars", stars++), coverage);
  report_coverage("half-life (as a factor)", studies::half_life_coverage(100));

  for (const bool explores : {false, true}) {
    studies::NewcomerRun mean;
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
      const studies::NewcomerRun run = studies::follow_newcomers(explores, seed, 20'000);
      mean = {mean.share_hired + run.share_hired / 5,
              mean.mean_days_to_first_hire + run.mean_days_to_first_hire / 5, mean.hires + run.hires};
    }
    const std::string name = explores ? "with exploration: " : "without exploration: ";
    report(name + "share of the unrated hired in 60 days", mean.share_hired);
    report(name + "their mean days to a first hire, at most 60", mean.mean_days_to_first_hire);
    report(name + "all hires", static_cast<double>(mean.hires) / 5);
  }
}

}  // namespace cerca::bench
