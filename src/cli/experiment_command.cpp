#include <fmt/format.h>

#include "api/learning.h"
#include "cli/command.h"
#include "cli/input_files.h"
#include "cli/output.h"

namespace cerca::cli {
namespace {

using enum Option::Count;

void print_result(const ExperimentResult& result) {
  const Experiment& experiment = result.experiment;
  const auto& [control, treatment] = experiment.variants;
  print(fmt::format("{}: {}, {}{}\n", experiment.name, api::kExperimentKindNames[experiment.kind],
                    experiment.stopped_at ? "stopped" : "running",
                    result.simulated ? ", on simulated customers" : ""));
  TextTable table(
      {"", ">" + control.name, ">" + treatment.name, ">Difference", "95% interval, valid at every look"});
  table.add({"users", grouped(result.users[0]), grouped(result.users[1])});
  table.add({"searches", grouped(result.searches[0]), grouped(result.searches[1])});
  for (std::size_t i = 0; i < kMeasures; ++i) {
    const auto& [means, difference] = result.measures[i];
    table.add({std::string(api::kMeasureNames[i]), fmt::format("{:.3f}", means[0]),
               fmt::format("{:.3f}", means[1]),
               difference ? fmt::format("{:+.3f}", difference->estimate) : "",
               difference ? fmt::format("{:+.3f} to {:+.3f}", difference->low, difference->high)
                          : "too few users"});
  }
  table.print();
  const std::string_view metric = api::kFunnelNames[static_cast<std::size_t>(experiment.metric)];
  print(result.verdict == "undecided"
            ? fmt::format("\nUndecided: chance could still explain the difference in the {} rate.", metric)
            : fmt::format("\n{} has the higher {} rate. To keep it: cerca experiment adopt {}",
                          result.verdict, metric, experiment.name));
  for (const std::string& warning : result.warnings) notice("Warning: " + warning + ".");
}

int show(const Arguments& arguments) {
  const auto result = evaluate_experiment(arguments.open_to_read(), arguments.text("NAME"));
  arguments.wants_json() ? print_json(result) : print_result(result);
  return 0;
}

int start(const Arguments& arguments) {
  const auto patch_in = [&](const std::string& name) {
    return arguments.has(name) ? read_patch(arguments.text(name)) : "{}";
  };
  Experiment experiment{.name = arguments.text("NAME"),
                        .variants = {{{"control", patch_in("--control")}, {"treatment", patch_in("FILE")}}}};
  as_usage([&] {
    experiment.kind = api::kExperimentKindNames.parse(arguments.text("--kind", "split"), "kind");
    experiment.metric = api::parse_event_type(arguments.text("--metric", "contact"), "metric");
  });
  Engine engine = arguments.open_to_read();
  for (const std::string& warning : start_experiment(engine, experiment)) notice("Note: " + warning + ".");
  notice("Started. Only searches that have a user_id take part.");
  return arguments.wants_json() ? show(arguments) : 0;
}

int list(const Arguments& arguments) {
  const std::vector<Experiment> experiments = list_experiments(arguments.open_to_read());
  TextTable table({"Name", "Kind", "Started", "Stopped"});
  for (const Experiment& e : experiments) {
    table.add({e.name, std::string(api::kExperimentKindNames[e.kind]), to_the_second(e.started_at),
               e.stopped_at ? to_the_second(*e.stopped_at) : "running"});
  }
  arguments.wants_json() ? print_json_field("experiments", experiments) : table.print();
  return 0;
}

int stop(const Arguments& arguments) {
  Engine engine = arguments.open_to_read();
  stop_experiment(engine, arguments.text("NAME"));
  return show(arguments);
}

int adopt(const Arguments& arguments) {
  Engine engine = arguments.open_to_read();
  const std::string variant = adopt_variant(engine, arguments.text("NAME"), arguments.text("VARIANT"));
  if (arguments.wants_json()) print_json_field("adopted", variant);
  notice(fmt::format("The experiment is over, and everyone now gets {}.", variant));
  return 0;
}

}  // namespace

Command experiment_command() {
  const Option name{"NAME", "NAME", "The experiment", required};
  return {
      .name = "experiment",
      .summary = "Test a change of ranking on real users",
      .example = "cerca experiment start nearer patch.json --kind interleave",
      .subcommands = {{"start",
                       "Start one",
                       "cerca experiment start nearer patch.json --kind interleave",
                       {name,
                        {"FILE", "FILE", "The treatment, as a configuration patch", required},
                        {"--control", "FILE", "The control's patch (none)"},
                        {"--kind", "KIND", "split or interleave (split)"},
                        {"--metric", "METRIC", "What decides: click, contact or hire (contact)"}},
                       start},
                      {"list", "List them", "cerca experiment list", {}, list},
                      {"show",
                       "Show one's figures and verdict; look as often as you like",
                       "cerca experiment show nearer",
                       {name},
                       show},
                      {"stop", "Stop one, and change nothing", "cerca experiment stop nearer", {name}, stop},
                      {"adopt",
                       "Stop one, and give everyone its winner",
                       "cerca experiment adopt nearer",
                       {name, {"VARIANT", "VARIANT", "This one instead"}},
                       adopt}}};
}

}  // namespace cerca::cli
