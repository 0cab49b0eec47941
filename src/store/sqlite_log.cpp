#include "store/sqlite_log.h"

#include <filesystem>

namespace cerca::store {
namespace {

std::int64_t ms_of(Time time) { return time.time_since_epoch().count(); }

class SqliteLog final : public Log {
 public:
  SqliteLog(const std::string& uri, const std::string& name) : uri_(uri), database_(uri, name) {
    database_.execute(
        "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 500; PRAGMA journal_size_limit = 67108864");
  }

  void append(const LogBatch& batch) override {
    database_.run("INSERT INTO log VALUES (NULL, ?, ?, ?, ?)", static_cast<std::int64_t>(batch.kind),
                  ms_of(batch.first), ms_of(batch.last), batch.body);
  }

  void scan(LogKind kind, Time since, const std::function<void(const LogBatch&)>& visit) override {
    for_each(kind, since, [&](std::int64_t, const LogBatch& batch) { visit(batch); });
  }

  void rewrite(const std::function<std::optional<std::string>(const LogBatch&)>& edit) override {
    database_.execute("PRAGMA secure_delete = ON");
    for (const LogKind kind : {LogKind::searches, LogKind::events}) {
      for_each(kind, Time::min(), [&](std::int64_t id, const LogBatch& batch) {
        if (const auto body = edit(batch)) database_.run("UPDATE log SET body = ? WHERE id = ?", *body, id);
      });
    }
    database_.execute("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  std::int64_t size_bytes() override {
    return (database_.run("PRAGMA page_count") - database_.run("PRAGMA freelist_count")) *
           database_.run("PRAGMA page_size");
  }

  std::int64_t free_bytes() override {
    std::error_code in_memory;
    const std::uintmax_t available = std::filesystem::space(uri_, in_memory).available;
    return in_memory ? INT64_MAX : static_cast<std::int64_t>(available);
  }

  bool evict(Time cutoff, std::int64_t max_bytes) override {
    database_.execute("PRAGMA secure_delete = ON");
    // A few at a time, so that no transaction needs much room of its own.
    while (database_.run(
               "DELETE FROM log WHERE id IN (SELECT id FROM log WHERE last_ms < ? LIMIT 16) RETURNING id",
               ms_of(cutoff)) != 0) {
    }
    bool evicted = false;
    while (size_bytes() > max_bytes &&
           database_.run("DELETE FROM log WHERE id = (SELECT min(id) FROM log) RETURNING id") != 0)
      evicted = true;
    return evicted;
  }

 private:
  // One short read for each batch: a long one would make the write-ahead file grow meanwhile.
  void for_each(LogKind kind, Time since, const std::function<void(std::int64_t, const LogBatch&)>& visit) {
    const std::int64_t last_id = database_.run("SELECT max(id) FROM log");
    std::string body;
    for (std::int64_t id = 0;;) {
      LogBatch batch{kind};
      {
        auto row = database_.query(
            "SELECT id, first_ms, last_ms, body FROM log INDEXED BY log_by_kind WHERE kind = ? AND id > ? "
            "AND id <= ? AND last_ms >= ? ORDER BY id LIMIT 1",
            static_cast<std::int64_t>(kind), id, last_id, ms_of(since));
        if (!row.next()) return;
        id = row.integer(0);
        batch = {kind, Time(std::chrono::milliseconds(row.integer(1))),
                 Time(std::chrono::milliseconds(row.integer(2))), body = row.bytes(3)};
      }
      visit(id, batch);
    }
  }

  std::string uri_;
  sqlite::Database database_;
};

}  // namespace

std::unique_ptr<Log> open_sqlite_log(const std::string& uri, const std::string& name) {
  return std::make_unique<SqliteLog>(uri, name);
}

}  // namespace cerca::store
