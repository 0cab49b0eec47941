#pragma once

#include <memory>

#include "store/log.h"
#include "store/sqlite.h"

// On SQLite the log is a table of a second file, so that it has its own lock. A backup keeps that table in
// its one file, and the first process to append moves it out.
namespace cerca::store {

inline constexpr const char* kLogSchema = R"(
  CREATE TABLE IF NOT EXISTS log (id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, first_ms INTEGER NOT NULL,
                                  last_ms INTEGER NOT NULL, body BLOB NOT NULL);
  CREATE INDEX IF NOT EXISTS log_by_time ON log (last_ms);
  CREATE INDEX IF NOT EXISTS log_by_kind ON log (kind, id, last_ms);
  CREATE TABLE IF NOT EXISTS log_sizes (kind INTEGER PRIMARY KEY, bytes INTEGER NOT NULL);
  CREATE TRIGGER IF NOT EXISTS log_grows AFTER INSERT ON log BEGIN
    INSERT INTO log_sizes VALUES (new.kind, length(new.body)) ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes;
  END;
  CREATE TRIGGER IF NOT EXISTS log_changes AFTER UPDATE ON log BEGIN
    UPDATE log_sizes SET bytes = bytes + length(new.body) - length(old.body) WHERE kind = old.kind;
  END;
  CREATE TRIGGER IF NOT EXISTS log_shrinks AFTER DELETE ON log BEGIN
    UPDATE log_sizes SET bytes = bytes - length(old.body) WHERE kind = old.kind;
  END;
)";

// The database at `uri` has the table already.
std::unique_ptr<Log> open_sqlite_log(const std::string& uri, const std::string& name);

}  // namespace cerca::store
