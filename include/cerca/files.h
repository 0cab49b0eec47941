#pragma once

#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cerca/engine.h"
#include "cerca/log_import.h"

// Providers, shapes and the log, to and from the files that people keep. Link cerca::files.
namespace cerca::files {

inline constexpr std::size_t kMaxFileBytes = 1'900'000'000;

struct FileLimit {
  std::size_t bytes = kMaxFileBytes;
  std::string_view words = "1.9 GB";
};

// The file's bytes; "-" is standard input.
std::string read_file(const std::string& path, const FileLimit& limit = {});

// FIELD=TEXT, where the field may also be "attributes.NAME".
struct Assignment {
  std::string field;
  std::string text;
};

// Errors name `option`.
Assignment parse_assignment(std::string_view given, const std::string& option);

struct Choices {
  std::vector<Assignment> columns;    // An empty column leaves the field out.
  std::vector<Assignment> constants;  // The same value for every row.
};

// Throws if a field does not exist.
void check_choices(const Choices& choices, std::span<const std::string> declared_fields = {});

struct FileImportOptions {
  Choices choices;
  bool skip_bad = false;
  bool dry_run = false;
  bool replace = false;
  std::function<void(double share_done)> on_progress;
};

struct BadRow {
  std::size_t row = 0;
  std::string column;  // Empty if no one column is at fault.
  std::string value;
  Error cause;
};

struct FileReport {
  static constexpr std::size_t kMaxBadRowsKept = 1000;
  std::string format;
  std::string locale;
  std::string time_zone;
  std::size_t rows = 0;
  std::vector<std::string> header;
  std::vector<Assignment> columns;  // Each field that was read, and its column.
  std::vector<std::string> unused_columns;
  std::vector<std::string> notices;
  std::size_t bad_row_count = 0;
  std::vector<BadRow> bad_rows;
  std::optional<Error> refusal;          // Why nothing was stored, or would be.
  std::optional<ImportSummary> summary;  // Absent with a refusal.
};

// Imports a file's bytes, all or nothing. Throws if the file cannot be read as a table at all.
FileReport import_file(Engine& engine, std::string bytes, const FileImportOptions& options = {});

enum class ExportFormat { jsonl, csv, tsv, xlsx, geojson };

// Every provider, in a form that `import_file` reads back whole in any locale. Returns how many.
std::size_t export_providers(const Engine& engine, ExportFormat format, std::ostream& out);

// The polygons of a GeoJSON FeatureCollection. With no `name_property`, the usual ones are tried.
std::vector<Neighborhood> read_neighborhoods(std::string bytes, const std::string& name_property = {});

enum class LogFormat { csv, letor, jsonl };

// CSV has a row for each shown result and JSON Lines one for each search, all of them. LETOR has what
// training would use, with a missing feature as nan. Returns how many searches.
std::size_t export_log(const Engine& engine, LogFormat format, std::ostream& out);

// Hires from before cerca: a table with user_id, provider_id, at and perhaps stars and category. All or
// nothing. Returns how many.
std::size_t import_hires(Engine& engine, std::string bytes);

// Messages as Pub/Sub was given them. A bad one is told to `on_bad`; without it, nothing is stored.
LogImportSummary import_log(Engine& engine, std::span<const std::string> paths,
                            const std::function<void(const Error&)>& on_bad = {});

}  // namespace cerca::files
