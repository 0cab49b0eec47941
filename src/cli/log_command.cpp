#include <fmt/format.h>

#include <filesystem>

#include "api/names.h"
#include "cerca/files.h"
#include "cli/command.h"
#include "cli/output.h"

namespace cerca::cli {
namespace {

using enum Option::Count;

int run_log_export(const Arguments& arguments) {
  const auto format = as_usage([&] {
    return api::kLogFormatNames.parse(arguments.output_format(arguments.wants_json() ? "jsonl" : "csv"),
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
  if (arguments.wants_json()) print_json_field(name, count);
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

// A subscription writes a file every few minutes: too many for a command line.
std::vector<std::string> files_in(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (!std::filesystem::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
      if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
        files.push_back(entry.path());
    }
  }
  return files;
}

int run_import(const Arguments& arguments) {
  if (!arguments.has("FILE")) throw UsageError("required", {{"field", "FILE"}});
  std::function<void(const Error&)> on_bad;
  if (arguments.has("--skip-bad")) {
    on_bad = [shown = 0UZ](const Error& error) mutable {
      if (++shown <= kMostShown) notice(std::string("Skipped ") + error.what());
    };
  }
  Engine engine = arguments.open_to_write();
  const LogImportSummary counts = files::import_log(engine, files_in(arguments.all("FILE")), on_bad);
  if (arguments.wants_json()) {
    print_json([&](json::Writer& out) {
      out.field("searches", counts.searches);
      out.field("events", counts.events);
      out.field("ratings", counts.ratings);
      out.field("duplicates", counts.duplicates);
      out.field("bad", counts.bad);
    });
  }
  notice(fmt::format("Imported {} searches, {} events and {} ratings. Left out {} duplicates{}.",
                     grouped(counts.searches), grouped(counts.events), grouped(counts.ratings),
                     grouped(counts.duplicates),
                     counts.bad == 0 ? "" : fmt::format(" and {} bad messages", grouped(counts.bad))));
  return 0;
}

}  // namespace

Command log_command() {
  return {.name = "log",
          .summary = "Export or import the log, erase a user from it, or add past hires",
          .example = "cerca log export searches.csv",
          .subcommands = {
              {"export",
               "Write the searches served, with features and labels",
               "cerca log export train.letor",
               {{"FILE", "FILE", "Where to write (standard output)"},
                {"--format", "FORMAT", "csv, letor or jsonl (by the file's extension)"}},
               run_log_export},
              {"import",
               "Add the messages that `cerca serve --pubsub` published, to train from",
               "cerca log import messages/",
               {{"FILE", "FILE",
                 "Files or folders, as a pull, BigQuery or Cloud Storage gives them; - is standard input",
                 repeated},
                {"--skip-bad", "", "Store the good messages even if some are bad"}},
               run_import},
              {"erase",
               "Remove all that names a user",
               "cerca log erase u42",
               {{"USER", "ID", "The user's id", required}},
               run_erase},
              {"import-hires",
               "Add hires and ratings from before cerca, for calibration",
               "cerca log import-hires hires.xlsx",
               {{"FILE", "FILE", "A table with user_id, provider_id, at, and perhaps stars and category",
                 required}},
               run_import_hires}}};
}

}  // namespace cerca::cli
