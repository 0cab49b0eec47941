// train, model, log and simulate
#include <fmt/format.h>

#include <climits>
#include <filesystem>
#include <numeric>

#include "cli/command.h"
#include "cli/output.h"
#include "files/log_files.h"
#include "files/table.h"
#include "formats/learning.h"
#include "learn/simulation.h"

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

  std::vector<std::size_t> features(kFeatureNames.size());
  std::iota(features.begin(), features.end(), 0);
  std::ranges::stable_sort(features, std::greater(), [&](std::size_t i) { return report.importance[i]; });
  TextTable importance({"Feature", ">Importance"});
  for (const std::size_t i : features)
    importance.add({std::string(kFeatureNames[i]), fmt::format("{:.1f}%", 100 * report.importance[i])});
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
  TrainOptions options = as_usage(
      [&] { return formats::read_train_options(formats::Value::pairs(arguments.fields(kTrainFields))); });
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
  if (!report.trained) throw Error(Error::Kind::invalid, "nothing was trained: " + report.verdict);
  return 0;
}

int print_models(const Arguments& arguments) {
  const std::vector<ModelInfo> models = list_models(arguments.open_to_read());
  TextTable table({">Id", "Created", ">Trees", ">Depth", "Origin", ""});
  table.add({"0", "", "", "", "the formula", std::ranges::none_of(models, &ModelInfo::live) ? "live" : ""});
  for (const ModelInfo& m : models)
    table.add({std::to_string(m.id), to_the_second(m.created_at), std::to_string(m.trees),
               std::to_string(m.depth), m.origin, m.live ? "live" : ""});
  arguments.wants_json() ? print_json([&](formats::JsonWriter& out) { out.field("models", models); })
                         : table.print();
  return 0;
}

int run_model_export(const Arguments& arguments) {
  const auto id = arguments.has("--id")
                      ? std::optional<std::int64_t>(arguments.integer("--id", 0, 1, INT_MAX))
                      : std::nullopt;
  const std::string onnx = export_model(arguments.open_to_read(), id);
  write_output(arguments.output_path(), [&](std::ostream& out) { out << onnx; });
  return 0;
}

int run_model_import(const Arguments& arguments) {
  Engine engine = arguments.open_to_read();
  const std::int64_t id = import_model(engine, files::read_file(arguments.text("FILE")));
  if (arguments.wants_json()) print_json([&](formats::JsonWriter& out) { out.field("id", id); });
  notice(fmt::format("Stored as model {0}. It is not live: `cerca model promote {0}` makes it so.", id));
  return 0;
}

int run_promote(const Arguments& arguments) {
  Engine engine = arguments.open_to_read();
  promote_model(engine, arguments.integer("ID", 0, 0, INT_MAX));
  return print_models(arguments);
}

int run_rollback(const Arguments& arguments) {
  Engine engine = arguments.open_to_read();
  roll_back_model(engine);
  notice("Scheduled training is paused until a model is next promoted.");
  return print_models(arguments);
}

int run_log_export(const Arguments& arguments) {
  const auto format = as_usage([&] {
    return files::kLogFormatNames.parse(arguments.output_format(arguments.wants_json() ? "jsonl" : "csv"),
                                        "--format");
  });
  const Engine engine = arguments.open_to_read();
  std::size_t count = 0;
  write_output(arguments.output_path(),
               [&](std::ostream& out) { count = files::export_log(engine, format, out); });
  notice(fmt::format(
      "Exported {} searches. Their distances tell where users were: keep them as private as the store.",
      grouped(count)));
  return 0;
}

int report_count(const Arguments& arguments, std::string_view name, std::size_t count,
                 std::string_view message) {
  if (arguments.wants_json()) print_json([&](formats::JsonWriter& out) { out.field(name, count); });
  notice(fmt::format(fmt::runtime(message), grouped(count)));
  return 0;
}

int run_erase(const Arguments& arguments) {
  return report_count(arguments, "erased", arguments.open_to_read().erase_user(arguments.text("USER")),
                      "Erased the user from {} searches, events and ratings.");
}

int run_import_hires(const Arguments& arguments) {
  Engine engine = arguments.open_to_read();
  return report_count(arguments, "hires",
                      files::import_hires(engine, files::read_file(arguments.text("FILE"))),
                      "Imported {} hires, for `cerca calibrate`.");
}

int run_simulate(const Arguments& arguments) {
  const auto taste =
      as_usage([&] { return learn::kTasteNames.parse(arguments.text("--taste", "thrifty"), "--taste"); });
  const auto searches = static_cast<std::size_t>(arguments.integer("--searches", 3000, 1, 100'000'000));
  const auto users = static_cast<std::size_t>(
      arguments.integer("--users", static_cast<int>(searches / 2 + 1), 1, 100'000'000));
  const auto seed = static_cast<std::uint64_t>(arguments.integer("--seed", 1, 0, INT_MAX));
  const std::string db = arguments.text("--into", arguments.db());
  const std::optional<Engine> original =
      arguments.has("--into") ? std::optional(arguments.open_to_read()) : std::nullopt;
  // A new store gets weeks of history; in one that has some, the customers come now.
  const std::chrono::days past(std::filesystem::exists(db) ? 0 : 28);
  const Time now = text::now();
  learn::Simulation simulation(db, seed, taste, now - past, now, original ? &*original : nullptr);
  const learn::Traffic traffic = simulation.run(searches, past, users);
  const learn::Forecast forecast = simulation.forecast(300);
  if (arguments.wants_json()) {
    print_json([&](formats::JsonWriter& out) {
      out.field("simulated", true);
      for (const auto& [name, count] : {std::pair{"searches", traffic.searches},
                                        {"clicks", traffic.clicks},
                                        {"contacts", traffic.contacts},
                                        {"hires", traffic.hires}})
        out.field(name, count);
      out.key("hires_per_100_searches").object([&] {
        for (const auto& [name, hires] :
             {std::pair{"formula", forecast.formula}, {"served", forecast.served}, {"best", forecast.best}})
          out.field(name, hires);
      });
    });
    return 0;
  }
  print(fmt::format("Simulated {} searches in {}: {} clicks, {} contacts and {} hires.",
                    grouped(traffic.searches), db, grouped(traffic.clicks), grouped(traffic.contacts),
                    grouped(traffic.hires)));
  print(
      fmt::format("Simulated hires in 100 searches: {:.1f} by the formula, {:.1f} as now served, and {:.1f} "
                  "in the best order.",
                  forecast.formula, forecast.served, forecast.best));
  return 0;
}

}  // namespace

Command train_command() {
  std::vector<Option> options = kTrainFields;
  options.push_back({"--param", "KEY=VALUE", "One of LightGBM's own parameters", repeated});
  return {"train", "Learn a ranking from the log", "cerca train --promote", options, run_train};
}

Command model_command() {
  return {
      .name = "model",
      .summary = "List, export, import, promote and roll back models",
      .example = "cerca model export ranker.onnx",
      .subcommands = {{"list", "List them", "cerca model list", {}, print_models},
                      {"export",
                       "Write one as ONNX",
                       "cerca model export ranker.onnx",
                       {{"FILE", "FILE", "Where to write", required}, {"--id", "ID", "Which (the live one)"}},
                       run_model_export},
                      {"import",
                       "Store an ONNX model trained elsewhere",
                       "cerca model import ranker.onnx",
                       {{"FILE", "FILE", "The model", required}},
                       run_model_import},
                      {"promote",
                       "Make one live, untested",
                       "cerca model promote 2",
                       {{"ID", "ID", "From the list", required}},
                       run_promote},
                      {"rollback", "Undo the last promotion", "cerca model rollback", {}, run_rollback}}};
}

Command log_command() {
  return {
      .name = "log",
      .summary = "Export the log, erase a user from it, or add past hires",
      .example = "cerca log export searches.csv",
      .subcommands = {{"export",
                       "Write the searches served, with features and labels",
                       "cerca log export train.letor",
                       {{"FILE", "FILE", "Where to write (standard output)"},
                        {"--format", "FORMAT", "csv, letor or jsonl (by the file's extension)"}},
                       run_log_export},
                      {"erase",
                       "Remove all that names a user",
                       "cerca log erase u42",
                       {{"USER", "ID", "The user's id", required}},
                       run_erase},
                      {"import-hires",
                       "Add hires and ratings from before cerca, for calibration",
                       "cerca log import-hires hires.xlsx",
                       {{"FILE", "FILE",
                         "A table with user_id, provider_id, at, and perhaps stars and category", required}},
                       run_import_hires}}};
}

Command simulate_command() {
  return {"simulate",
          "Run synthetic customers through a store of their own",
          "cerca simulate --db trial.db --searches 3000",
          {{"--into", "FILE", "Run them in this new store, on a copy of --db's providers"},
           {"--searches", "N", "How many (3000)"},
           {"--users", "N", "Among how many users (half as many)"},
           {"--taste", "TASTE", "thrifty, careful, interacting, neighborly, exacting, formula or position"},
           {"--seed", "N", "The same seed gives the same customers (1)"}},
          run_simulate};
}

}  // namespace cerca::cli
