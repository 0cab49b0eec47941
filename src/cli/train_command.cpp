#include <fmt/format.h>

#include <numeric>

#include "api/learning.h"
#include "cli/command.h"
#include "cli/output.h"

namespace cerca::cli {
namespace {

using enum Option::Count;

void print_training(const TrainReport& report) {
  print(fmt::format("{} {}searches, with {} shown results, of which {} were clicked or more.",
                    grouped(report.searches), report.simulated ? "simulated " : "", grouped(report.results),
                    grouped(report.positives)));
  if (!report.trained) return;
  print(
      fmt::format("Trained {} trees of depth {}, and tested them on the latest {} searches; {} have no "
                  "click, and NDCG leaves them out.\n",
                  report.trees, report.depth, grouped(report.held_out_searches),
                  grouped(report.held_out_without_positive)));
  TextTable quality({"Ranker", ">NDCG@3", ">NDCG@5", ">NDCG@10"});
  for (const auto& [ranker, ndcg] : report.quality) {
    std::vector<std::string> cells{ranker};
    for (const Estimate& estimate : ndcg)
      cells.push_back(fmt::format("{:.3f} ± {:.3f}", estimate.mean, estimate.margin));
    quality.add(cells);
  }
  quality.print();
  print("NDCG favours the order that was shown, so it does not decide.\n");

  std::vector<std::size_t> features(report.importance.size());
  std::iota(features.begin(), features.end(), 0);
  std::ranges::stable_sort(features, std::greater(), [&](std::size_t i) { return report.importance[i]; });
  TextTable importance({"Feature", ">Importance"});
  for (const std::size_t i : features)
    importance.add(
        {std::string(feature_table()[i].name), fmt::format("{:.1f}%", 100 * report.importance[i])});
  importance.print();
  print(fmt::format("\nVerdict: {}.", report.verdict));
  print(
      report.promoted
          ? fmt::format(
                "Model {} is live; `cerca model rollback` undoes that. Only an experiment confirms the gain.",
                *report.model)
          : fmt::format(
                "It is stored as model {0}, and is not live; `cerca model promote {0}` would make it so.",
                *report.model));
}

const std::vector<Option> kTrainFields{
    {"--promote", "", "Go live if the model beats what is live"},
    {"--exclude-providers", "ID,ID", "Leave these providers out", repeated},
    {"--exclude-users", "ID,ID", "Leave these users out", repeated},
    {"--exclude-dates", "FROM..TO", "Leave these days out", repeated},
    {"--trees", "N", "How many trees (300)"},
    {"--depth", "N", "How deep (1, or more where validation clearly favours it)"}};

int run_train(const Arguments& arguments) {
  TrainOptions options =
      as_usage([&] { return api::read_train_options(json::Value::pairs(arguments.fields(kTrainFields))); });
  for (const std::string& parameter : arguments.all("--param")) options.parameters += parameter + " ";
  Engine engine = arguments.open_to_read();
  const TrainReport report = [&] {
    ProgressBar bar("Training");
    options.on_progress = [&](double share) {
      bar.set(share);
      return true;
    };
    return train(engine, options);
  }();
  arguments.wants_json() ? print_json(report) : print_training(report);
  if (!report.trained) throw Error("nothing_trained", {{"verdict", report.verdict}});
  return 0;
}

}  // namespace

Command train_command() {
  std::vector<Option> options = kTrainFields;
  options.push_back({"--param", "KEY=VALUE", "One of LightGBM's own parameters", repeated});
  return {"train", "Learn a ranking from the log", "cerca train --promote", options, run_train};
}

}  // namespace cerca::cli
