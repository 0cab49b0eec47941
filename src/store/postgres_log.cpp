#include "store/postgres_log.h"

#include <boost/scope/scope_fail.hpp>

#include "store/postgres.h"
#include "store/postgres_purge.h"
#include "text/hash.h"

namespace cerca::store {
namespace {

class PostgresLog final : public Log {
 public:
  explicit PostgresLog(const std::string& url) : connection_(url) {}

  void purge(std::string_view /*trace*/) override { postgres::purge_table(connection_, "cerca_log"); }

  // PostgreSQL does not say.
  std::int64_t free_bytes() override { return INT64_MAX; }

 private:
  // Every commit is durable here. A replica that freezes with the lock is cut off.
  void in_transaction(Durability /*durability*/, const std::function<void()>& inserts) override {
    const boost::scope::scope_fail roll_back([&] { connection_.close(); });
    connection_.start(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '60s'; "
        "LOCK TABLE cerca_log IN ROW EXCLUSIVE MODE");
    inserts();
    connection_.query("COMMIT");
  }

  void wait_for_transactions() override { postgres::wait_for_writers(connection_, "cerca_log"); }

  // One whose answer was lost may have been stored, so the digest tells a repeat. The trigger would lock the
  // stream's row anyway. Taking it before the id is drawn makes a stream's ids appear in order.
  void insert(const LogBatch& batch) override {
    connection_.query(
        "INSERT INTO cerca_log (kind, first_ms, last_ms, digest, body) "
        "SELECT $1::smallint, $2::bigint, $3::bigint, $4::bigint, $5::bytea FROM (SELECT count(*) FROM "
        "(SELECT FROM cerca_log_sizes WHERE kind = $1::smallint FOR UPDATE) AS stream) AS locked "
        "ON CONFLICT DO NOTHING",
        {stream_of(batch).number(), ms_of(batch.first), ms_of(batch.last),
         static_cast<std::int64_t>(text::stable_hash(batch.body)), batch.body});
  }

  Id last_id() override { return connection_.start("SELECT max(id) FROM cerca_log"); }

  void read_some(Stream stream, Time since, Id after, Id last, const Visitor& visit) override {
    connection_.start(
        "SELECT id, first_ms, last_ms, body FROM cerca_log "
        "WHERE kind = $1 AND id > $2 AND id <= $3 AND last_ms >= $4 ORDER BY id LIMIT 32",
        {stream.number(), after, last, ms_of(since)}, [&](const postgres::Row& row) {
          visit(row.integer(0), {stream.kind, time_of(row.integer(1)), time_of(row.integer(2)),
                                 row.bytes(3, body_), stream.format, stream.worth});
        });
  }

  std::vector<Header> first_to_end_from(Time moment, std::int64_t count) override {
    std::vector<Header> headers;
    connection_.start(
        "SELECT id, kind, first_ms FROM cerca_log WHERE last_ms >= $1 ORDER BY last_ms LIMIT $2",
        {ms_of(moment), count}, [&](const postgres::Row& row) {
          headers.push_back({row.integer(0), row.integer(1), time_of(row.integer(2))});
        });
    return headers;
  }

  bool replace(Id id, std::int64_t size, std::string_view body) override {
    return 0 != connection_.start(
                    "UPDATE cerca_log SET body = $1 WHERE id = $2 AND length(body) = $3 RETURNING id",
                    {body, id, size});
  }

  std::int64_t bytes_in(std::int64_t stream) override {
    return connection_.start("SELECT bytes FROM cerca_log_sizes WHERE kind = $1", {stream});
  }

  // The lock leaves the work to one replica.
  bool drop_some_before(Time cutoff) override {
    return 0 != connection_.start(
                    "DELETE FROM cerca_log WHERE (SELECT "
                    "pg_try_advisory_xact_lock('cerca_log'::regclass::oid::bigint)) "
                    "AND id IN (SELECT id FROM cerca_log WHERE last_ms < $1 ORDER BY last_ms LIMIT 16) "
                    "RETURNING id",
                    {ms_of(cutoff)});
  }

  bool drop_oldest_in(std::int64_t stream) override {
    return 0 != connection_.start(
                    "DELETE FROM cerca_log WHERE id = (SELECT min(id) FROM cerca_log WHERE kind = $1) "
                    "RETURNING id",
                    {stream});
  }

  postgres::Connection connection_;
  std::string body_;
};

}  // namespace

std::unique_ptr<Log> open_postgres_log(const std::string& url) { return std::make_unique<PostgresLog>(url); }

}  // namespace cerca::store
