#pragma once

#include "cerca/engine.h"
#include "files/columns.h"
#include "json/writer.h"

namespace cerca::files {

struct BadRow {
  std::size_t row = 0;
  std::string column;  // Empty if no one column is at fault.
  std::string value;
  Error cause;
};

struct FileImportOptions {
  Choices choices;
  bool skip_bad = false;
  bool dry_run = false;
  bool replace = false;
  std::function<void(double share_done)> on_progress;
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
FileReport import_file(Engine& engine, std::string bytes, const FileImportOptions& options);

void write(json::Writer& out, const BadRow& row);
void write(json::Writer& out, const FileReport& report);

}  // namespace cerca::files
