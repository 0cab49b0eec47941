#include "store/sqlite_log.h"

#include <boost/scope/scope_exit.hpp>
#include <filesystem>

namespace cerca::store {
namespace {

class SqliteLog final : public Log {
 public:
  SqliteLog(const std::string& uri, const std::string& name) : uri_(uri), database_(uri, name) {
    // Each insert keeps a journal of its own, which would otherwise go to a temporary file.
    database_.execute(
        "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 128; "
        "PRAGMA journal_size_limit = 67108864; PRAGMA temp_store = MEMORY");
  }

  void purge(std::string_view trace) override { database_.purge(trace); }

  std::int64_t free_bytes() override {
    std::error_code in_memory;
    const std::uintmax_t available = std::filesystem::space(uri_, in_memory).available;
    return in_memory ? INT64_MAX : static_cast<std::int64_t>(available);
  }

 private:
  void in_transaction(Durability durability, const std::function<void()>& inserts) override {
    const boost::scope::scope_exit end([&] { database_.rollback(); });
    database_.execute(durability == Durability::power_cut ? "PRAGMA synchronous = FULL"
                                                          : "PRAGMA synchronous = NORMAL");
    database_.run("BEGIN IMMEDIATE");
    inserts();
    database_.run("COMMIT");
  }

  void wait_for_transactions() override {
    in_transaction(Durability::power_cut, [] {});
  }

  void insert(const LogBatch& batch) override {
    database_.run("INSERT INTO log VALUES (NULL, ?, ?, ?, ?)", stream_of(batch).number(), ms_of(batch.first),
                  ms_of(batch.last), batch.body);
  }

  Id last_id() override { return database_.run("SELECT max(id) FROM log"); }

  void read_some(Stream stream, Time since, Id after, Id last, const Visitor& visit) override {
    LogBatch batch;
    Id id = 0;
    {
      auto row = database_.query(
          "SELECT id, first_ms, last_ms, body FROM log INDEXED BY log_by_kind "
          "WHERE kind = ? AND id > ? AND id <= ? AND last_ms >= ? ORDER BY id LIMIT 1",
          stream.number(), after, last, ms_of(since));
      if (!row.next()) return;
      id = row.integer(0);
      batch = {stream.kind,          time_of(row.integer(1)), time_of(row.integer(2)),
               body_ = row.bytes(3), stream.format,           stream.worth};
    }
    visit(id, batch);
  }

  std::vector<Header> first_to_end_from(Time moment, std::int64_t count) override {
    std::vector<Header> headers;
    for (auto rows =
             database_.query("SELECT id, kind, first_ms FROM log WHERE last_ms >= ? ORDER BY last_ms LIMIT ?",
                             ms_of(moment), count);
         rows.next();)
      headers.push_back({rows.integer(0), rows.integer(1), time_of(rows.integer(2))});
    return headers;
  }

  bool replace(Id id, std::int64_t size, std::string_view body) override {
    return 0 != database_.run("UPDATE log SET body = ? WHERE id = ? AND length(body) = ? RETURNING id", body,
                              id, size);
  }

  std::int64_t reusable_bytes() override {
    return database_.run("PRAGMA freelist_count") * database_.run("PRAGMA page_size");
  }

  std::int64_t bytes_in(std::int64_t stream) override {
    return database_.run("SELECT bytes FROM log_sizes WHERE kind = ?", stream);
  }

  bool drop_some_before(Time cutoff) override {
    return 0 !=
           database_.run(
               "DELETE FROM log WHERE id IN (SELECT id FROM log WHERE last_ms < ? LIMIT 16) RETURNING id",
               ms_of(cutoff));
  }

  bool drop_oldest_in(std::int64_t stream) override {
    return 0 !=
           database_.run("DELETE FROM log WHERE id = (SELECT min(id) FROM log WHERE kind = ?) RETURNING id",
                         stream);
  }

  std::string uri_;
  sqlite::Database database_;
  std::string body_;
};

}  // namespace

std::unique_ptr<Log> open_sqlite_log(const std::string& uri, const std::string& name) {
  return std::make_unique<SqliteLog>(uri, name);
}

}  // namespace cerca::store
