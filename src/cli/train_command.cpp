#include <fmt/format.h>

#include "api/learning.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/training_output.h"

namespace cerca::cli {
namespace {

using enum Option::Count;

void print_outcome(const TrainReport& report, const Arguments& arguments) {
  print_training(report, arguments);
  if (!report.trained) return;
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
  arguments.wants_json() ? print_json(report) : print_outcome(report, arguments);
  if (!report.trained) throw Error("nothing_trained", {{"verdict", report.verdict}});
  return 0;
}

}  // namespace

Command train_command() {
  std::vector<Option> options = kTrainFields;
  options.push_back({"--param", "KEY=VALUE", "One of LightGBM's own parameters", repeated});
  options.push_back(kStatistics);
  return {"train", "Learn a ranking from the log", "cerca train --promote", options, run_train};
}

}  // namespace cerca::cli
