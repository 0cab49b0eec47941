#include <fmt/format.h>

#include "cli/command.h"
#include "cli/output.h"
#include "files/log_files.h"
#include "files/table.h"

namespace cerca::cli {
namespace {

using enum Option::Count;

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

}  // namespace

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

}  // namespace cerca::cli
