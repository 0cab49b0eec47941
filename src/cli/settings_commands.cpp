// config, priors and neighborhoods
#include <fmt/format.h>

#include <climits>

#include "api/names.h"
#include "api/responses.h"
#include "cerca/files.h"
#include "cerca/report.h"
#include "cli/command.h"
#include "cli/input_files.h"
#include "cli/output.h"

namespace cerca::cli {
namespace {

using enum Option::Count;

std::optional<std::int64_t> version_in(const Arguments& arguments) {
  return arguments.has("VERSION") ? std::optional<std::int64_t>(arguments.integer("VERSION", 0, 0, INT_MAX))
                                  : std::nullopt;
}

int print_saved(const Arguments& arguments, std::int64_t before, const ConfigVersion& saved) {
  if (arguments.wants_json()) print_raw(saved.json);
  if (!saved.notice.empty()) notice("Note: " + saved.notice + ".");
  notice(fmt::format(
      "{} version {}.",
      saved.version == before ? "Nothing changed: the configuration is still" : "The configuration is now",
      saved.version));
  return 0;
}

int save_config(const Arguments& arguments, Engine engine, const ConfigChange& change) {
  const std::int64_t before = engine.config().version;
  return print_saved(arguments, before, engine.configure(change));
}

int run_add_synonym(const Arguments& arguments) {
  Engine engine = arguments.open_to_read();
  const std::int64_t before = engine.config().version;
  return print_saved(arguments, before,
                     add_synonym(engine, arguments.text("WORDS"), arguments.text("--category"),
                                 arguments.text("--subcategory")));
}

int get_config(const Arguments& arguments) {
  print_raw(arguments.open_to_read().config(version_in(arguments)).json);
  return 0;
}

int set_config(const Arguments& arguments) {
  const ConfigChange change{read_patch(arguments.text("FILE")), arguments.has("--replace")};
  return save_config(arguments, arguments.open_to_write(), change);
}

int restore_config(const Arguments& arguments) {
  const Engine engine = arguments.open_to_read();
  return save_config(arguments, engine, {engine.config(version_in(arguments)).json, true});
}

int list_versions(const Arguments& arguments) {
  const std::vector<ConfigVersion> history = arguments.open_to_read().config_history();
  TextTable table({">Version", "Saved", "Changes"});
  for (const auto& [version, saved_at, json, warning] : history) {
    const std::size_t cut = json.size() > 120 ? json.rfind('"', 120) : std::string::npos;
    table.add({std::to_string(version), to_the_second(*saved_at),
               json.substr(0, cut) + (cut == std::string::npos ? "" : "…")});
  }
  table.add({"0", "", "the defaults"});
  arguments.wants_json() ? print_json_field("versions", history) : table.print();
  return 0;
}

int show_priors(const Arguments& arguments) {
  const PriorsReport report = arguments.open_to_read().priors();
  TextTable table({"When", "Cause", ">Mean (C)", ">Weight (m)"});
  const auto add = [&](std::string when, std::string_view cause, Priors priors) {
    table.add({std::move(when), std::string(cause), fmt::format("{:.3f}", priors.mean),
               fmt::format("{:.1f}", priors.weight)});
  };
  for (const PriorsStep& step : report.history)
    add(to_the_second(step.at), api::kCauseNames[step.cause], step.priors);
  add("in use", report.in_use == report.learned ? "" : "pinned by the configuration", report.in_use);
  arguments.wants_json() ? print_json(report) : table.print();
  return 0;
}

int set_neighborhoods(const Arguments& arguments) {
  const auto neighborhoods =
      files::read_neighborhoods(files::read_file(arguments.text("FILE")), arguments.text("--name-property"));
  arguments.open_to_write().set_neighborhoods(neighborhoods);
  if (arguments.wants_json()) print_json_field("neighborhoods", neighborhoods.size());
  notice(fmt::format("Loaded {} neighbourhoods.", grouped(neighborhoods.size())));
  return 0;
}

int get_neighborhoods(const Arguments& arguments) {
  json::Writer out;
  write_neighborhoods(out, arguments.open_to_read().neighborhoods());
  print_raw(out.text());
  return 0;
}

}  // namespace

Command config_command() {
  return {.name = "config",
          .summary = "Read or change the configuration",
          .example = "cerca config set presets/catalog.es.json",
          .subcommands = {{"get",
                           "Print it as JSON",
                           "cerca config get",
                           {{"VERSION", "N", "An earlier version"}},
                           get_config},
                          {"set",
                           "Merge a JSON file into it",
                           "cerca config set presets/catalog.es.json",
                           {{"FILE", "FILE", "The file, or - for standard input", required},
                            {"--replace", "", "Return whatever the file leaves out to its default"}},
                           set_config},
                          {"add-synonym",
                           "Let some words mean a trade",
                           "cerca config add-synonym gasfiter --category plomería",
                           {{"WORDS", "WORDS", "In quotes, if there are several", required},
                            {"--category", "NAME", "The trade's category", required},
                            {"--subcategory", "NAME", "Its subcategory, if the words mean only that"}},
                           run_add_synonym},
                          {"history", "List its versions", "cerca config history", {}, list_versions},
                          {"restore",
                           "Save an earlier version as the newest",
                           "cerca config restore 3",
                           {{"VERSION", "N", "The version", required}},
                           restore_config}}};
}

Command priors_command() {
  return {"priors",
          "Show what an unrated provider is assumed to be, and how that has moved",
          "cerca priors",
          {},
          show_priors};
}

Command neighborhoods_command() {
  return {
      .name = "neighborhoods",
      .summary = "Load or print the neighbourhoods' shapes",
      .example = "cerca neighborhoods set barrios.geojson",
      .subcommands = {{"set",
                       "Replace them with the polygons of a GeoJSON file",
                       "cerca neighborhoods set barrios.geojson",
                       {{"FILE", "FILE", "The file", required},
                        {"--name-property", "NAME", "The property that holds each one's name"}},
                       set_neighborhoods},
                      {"get", "Print them as GeoJSON", "cerca neighborhoods get", {}, get_neighborhoods}}};
}

}  // namespace cerca::cli
