#pragma once

#include <functional>
#include <string>
#include <string_view>

// Stores as a whole. Each `db` is a file's path, a postgres:// URL or ":memory:".
namespace cerca {

// Whether there is anything to open. Never so for ":memory:".
bool store_exists(const std::string& db);
bool is_postgres(std::string_view db);

// For messages: a URL in `text`, which is taken to run to its end, loses its user, password and parameters.
std::string without_passwords(std::string_view text);

// The format that this release writes. It reads all the earlier ones.
inline constexpr int kStoreFormat = 2;

struct MigrationProgress {
  enum class Step { copying, converting, done };
  Step step;
  double share_done;  // Of the step.
  int from_format;
  std::string copy;  // When it is done: where the old store was kept, if it was.
};

struct MigrateOptions {
  // Otherwise it is refused while another process has the store open. An older cerca that is still running
  // then answers searches from what it has in memory, and fails every write.
  bool even_if_in_use = false;
  bool keep_copy = true;  // On SQLite, beside the store. PostgreSQL's backups are its operator's.
  std::function<void(const MigrationProgress&)> on_progress;
};

// Brings a store to kStoreFormat, all or nothing, and returns the format that it had. Opening does the same.
int migrate(const std::string& db, const MigrateOptions& options = {});

}  // namespace cerca
