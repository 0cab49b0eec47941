// import and export
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/names.h"
#include "api/responses.h"
#include "cerca/files.h"
#include "cerca/marketplace.h"
#include "cerca/store.h"
#include "cli/command.h"
#include "cli/output.h"
#include "text/fold.h"

namespace cerca::cli {
namespace {

std::vector<files::Assignment> assignments(const Arguments& arguments, const std::string& flag) {
  std::vector<files::Assignment> result;
  for (const std::string& given : arguments.all(flag))
    result.push_back(as_usage([&] { return files::parse_assignment(given, flag); }));
  return result;
}

void print_reading(const files::FileReport& report) {
  print(fmt::format("Read {} rows ({}) with the locale {} and the time zone {}.\n", grouped(report.rows),
                    report.format, report.locale, report.time_zone));
  TextTable table({"Column", "Field"});
  for (const auto& [field, column] : report.columns) table.add({column, field});
  for (const std::string& column : report.unused_columns) table.add({column, "(unused)"});
  table.print();
  print("");
}

void print_faults(const files::FileReport& report) {
  for (const std::string& text : report.notices) notice("Note: " + text);
  for (const files::BadRow& bad : report.bad_rows | std::views::take(kMostShown)) {
    const std::string cell =
        bad.column.empty()
            ? ""
            : fmt::format(", column {}, value {}", text::quote(bad.column), text::quote(bad.value));
    notice(fmt::format("Row {}{}: {}", bad.row, cell, bad.cause.what()));
  }
  if (report.bad_row_count > kMostShown)
    notice(fmt::format("…and {} more bad rows; --json lists up to 1,000.",
                       grouped(report.bad_row_count - kMostShown)));
}

void print_changes(const files::FileReport& report, bool dry_run) {
  const ImportSummary& summary = *report.summary;
  print(fmt::format("{}: {} new, {} changed, {} unchanged.",
                    dry_run ? "Nothing was stored. An import would give these providers" : "Providers",
                    grouped(summary.created), grouped(summary.updated), grouped(summary.unchanged)));
  const std::pair<std::size_t, std::string_view> others[] = {
      {report.bad_row_count, "Bad rows skipped"},
      {summary.stale, "Left alone, as their version is not above the stored one"},
      {summary.kept_ratings, "Stored ratings kept, as the file has fewer (--replace overrides)"},
      {summary.kept_last_active, "Stored last_active kept, as the file's is earlier (--replace overrides)"},
      {summary.kept_deleted, "Deleted providers not revived (--replace overrides)"}};
  for (const auto& [count, what] : others) {
    if (count > 0) print(fmt::format("{}: {}.", what, grouped(count)));
  }
  if (summary.set_priors) print("This first load sets the priors from its ratings; see `cerca priors`.");
}

int run_import(const Arguments& arguments) {
  files::FileImportOptions options{
      .choices = {assignments(arguments, "--map"), assignments(arguments, "--set")},
      .skip_bad = arguments.has("--skip-bad"),
      .dry_run = arguments.has("--dry-run"),
      .replace = arguments.has("--replace")};
  // Before the file is read or a store is made. With a store, its declared fields are names too.
  if (!store_exists(arguments.db())) as_usage([&] { files::check_choices(options.choices); });
  std::string bytes = files::read_file(arguments.text("FILE"));
  Engine engine = options.dry_run && !store_exists(arguments.db())
                      ? Engine::open(":memory:", {.load_index = false})
                      : arguments.open_to_write();
  as_usage([&] { files::check_choices(options.choices, declared_fields(engine)); });
  const files::FileReport report = [&] {
    ProgressBar bar("Importing");
    options.on_progress = [&](double share) { bar.set(share); };
    return files::import_file(engine, std::move(bytes), options);
  }();

  arguments.wants_json() ? print_json(report) : print_reading(report);
  print_faults(report);
  if (report.refusal) throw report.refusal->within("nothing_stored");
  if (!arguments.wants_json()) print_changes(report, options.dry_run);
  return 0;
}

int run_export(const Arguments& arguments) {
  const std::string path = arguments.output_path();
  const auto format =
      as_usage([&] { return api::kExportFormatNames.parse(arguments.output_format("jsonl"), "--format"); });
  const Engine engine = arguments.open_to_read();
  std::size_t count = 0;
  write_output(path, [&](std::ostream& out) { count = files::export_providers(engine, format, out); });
  if (arguments.wants_json() && !path.empty() && path != "-") print_json_field("providers", count);
  notice(fmt::format("Exported {} providers.", grouped(count)));
  return 0;
}

}  // namespace

Command import_command() {
  using enum Option::Count;
  return {
      "import",
      "Load providers from CSV, TSV, xlsx, GeoJSON or JSON Lines",
      "cerca import providers.xlsx --map category=Servicio",
      {{"FILE", "FILE", "The file, or - for standard input", required},
       {"--map", "FIELD=COLUMN", "Say which column holds a field; with no column, leave the field out",
        repeated},
       {"--set", "FIELD=VALUE", "Give every row the same value", repeated},
       {"--skip-bad", "", "Store the good rows even if some are bad"},
       {"--dry-run", "", "Say what would change, and store nothing"},
       {"--replace", "", "Let the file lower rating counts, move last_active back and revive deleted ids"}},
      run_import};
}

Command export_command() {
  return {"export",
          "Write every provider to a file that import reads back whole",
          "cerca export providers.csv",
          {{"FILE", "FILE", "Where to write (standard output)"},
           {"--format", "FORMAT", "jsonl, csv, tsv, xlsx or geojson (by the file's extension)"}},
          run_export};
}

}  // namespace cerca::cli
