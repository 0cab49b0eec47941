#include <fmt/format.h>
#include <fmt/ranges.h>

#include <climits>

#include "api/learning.h"
#include "cli/command.h"
#include "cli/input_files.h"
#include "cli/output.h"
#include "cli/training_output.h"

namespace cerca::cli {
namespace {

using enum Option::Count;

int print_models(const Arguments& arguments) {
  const std::vector<ModelInfo> models = list_models(arguments.open_to_read());
  TextTable table({">Id", "Created", ">Trees", ">Depth", "Origin", ""});
  table.add({"0", "", "", "", "the formula", std::ranges::none_of(models, &ModelInfo::live) ? "live" : ""});
  for (const ModelInfo& m : models)
    table.add({std::to_string(m.id), to_the_second(m.created_at), std::to_string(m.trees),
               std::to_string(m.depth), m.origin, m.live ? "live" : ""});
  arguments.wants_json() ? print_json_field("models", models) : table.print();
  return 0;
}

int show_model(const Arguments& arguments) {
  const Engine engine = arguments.open_to_read();
  const std::int64_t id = arguments.has("ID") ? arguments.integer("ID", 0, 1, INT_MAX) : live_model(engine);
  if (id == kFormula) throw Error("no_live_model", {{"field", "model"}});
  const std::vector<std::string> inputs = load_model(engine, id).inputs;
  const std::vector<ModelInfo> models = list_models(engine);
  const ModelInfo& model = *std::ranges::find(models, id, &ModelInfo::id);
  if (arguments.wants_json()) {
    print_json([&](json::Writer& out) {
      out.field("model", model);
      out.field("inputs", inputs);
    });
    return 0;
  }
  print(fmt::format("Model {}, {} at {}, is {}live.", id, model.origin, to_the_second(model.created_at),
                    model.live ? "" : "not "));
  if (model.report) print_training(*model.report, arguments);
  if (!model.report || arguments.has(kStatistics.name))
    print(fmt::format("Its inputs are {}", fmt::join(inputs, ",")));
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
  const std::int64_t id = import_model(engine, read_model(arguments.text("FILE")));
  if (arguments.wants_json()) print_json_field("id", id);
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

}  // namespace

Command model_command() {
  return {
      .name = "model",
      .summary = "List, show, export, import, promote and roll back models",
      .example = "cerca model export ranker.onnx",
      .subcommands = {{"list", "List them", "cerca model list", {}, print_models},
                      {"show",
                       "Print what training found of one",
                       "cerca model show 1",
                       {{"ID", "ID", "Which (the live one)"}, kStatistics},
                       show_model},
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

}  // namespace cerca::cli
