#include "store/postgres_store.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

#include "store/format.h"
#include "store/location.h"
#include "store/postgres.h"
#include "store/postgres_log.h"
#include "store/postgres_purge.h"

namespace cerca::store {
namespace {

using postgres::Connection;
using postgres::Row;

constexpr const char* kSchema = R"(
  CREATE TABLE cerca_store (format integer NOT NULL, seq bigint NOT NULL);
  CREATE TABLE cerca_records_v2 (kind smallint, key bytea, seq bigint NOT NULL, body bytea NOT NULL, PRIMARY KEY (kind, key));
  CREATE INDEX ON cerca_records_v2 (seq);
)";

// Otherwise PostgreSQL would keep samples of them, which no erasure reaches.
constexpr const char* kNoSamplesOfBodies = R"(
  ALTER TABLE cerca_records_v2 ALTER body SET STATISTICS 0;
  ALTER TABLE cerca_log ALTER body SET STATISTICS 0;
)";

// The log's trigger counts only the streams that have a row.
std::string add_log_sizes() {
  std::string sql;
  for (const LogKind kind : {LogKind::searches, LogKind::events}) {
    for (const Stream stream : streams_of(kind))
      sql +=
          fmt::format("INSERT INTO cerca_log_sizes VALUES ({}, 0) ON CONFLICT DO NOTHING;", stream.number());
  }
  return sql;
}

// Restoring the files restarts the server, and restoring a dump makes a new table.
constexpr const char* kSelectStore =
    "SELECT seq, format, (date_part('epoch', pg_postmaster_start_time()) * 1e6)::bigint + tableoid::bigint "
    "FROM cerca_store";

// Writers take turns at cerca_store's one row, so sequence numbers become visible in order. One that freezes
// there is cut off.
constexpr const char* kBeginWriting =
    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '60s'; "
    "SET LOCAL idle_in_transaction_session_timeout = '60s'; {} FOR UPDATE";
constexpr const char* kBeginReading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {}";

// Each statement is a round trip, so puts are sent together, and many gets become one scan.
class PostgresStore final : public Store {
 public:
  PostgresStore(const std::string& url, int format)
      : connection_(url),
        name_(without_passwords(url)),
        format_(format),
        table_("cerca_" + records_table(format)) {}

  void begin(Access access) override {
    std::int64_t format = 0;
    const std::string sql = access == Access::write ? fmt::format(kBeginWriting, kSelectStore)
                                                    : fmt::format(kBeginReading, kSelectStore);
    connection_.start(sql, {}, [&](const Row& row) {
      seq_ = seq_at_start_ = row.integer(0);
      format = row.integer(1);
      incarnation_ = row.integer(2);
    });
    is_open_ = true;
    if (format != format_) rollback();
    check_same_format(name_, format, format_);
  }

  void commit() override {
    send_puts();
    connection_.query(seq_ == seq_at_start_
                          ? "COMMIT"
                          : fmt::format("UPDATE cerca_store SET seq = {}; NOTIFY cerca; COMMIT", seq_));
    is_open_ = false;
  }

  void rollback() noexcept override {
    known_ = {};
    unsent_.clear();
    provider_gets_ = 0;
    knows_all_providers_ = false;
    try {
      if (std::exchange(is_open_, false)) connection_.query("ROLLBACK");
    } catch (const std::exception&) {
      return;  // The link is gone, and the transaction with it.
    }
  }

  std::string_view get(Kind kind, std::string_view key) override {
    if (kind == Kind::provider && !knows_all_providers_ && scan_would_pay()) learn_all_providers();
    if (const auto found = known_.find(Key(kind, key)); found != known_.end())
      return body_ = found->second.body;
    body_.clear();
    if (kind == Kind::provider && knows_all_providers_) return body_;
    connection_.query("SELECT body FROM " + table_ + " WHERE kind = $1 AND key = $2", {number_of(kind), key},
                      [&](const Row& row) { row.bytes(0, body_); });
    return body_;
  }

  void put(Kind kind, std::string_view key, std::string_view body) override {
    constexpr std::size_t kMostUnsent = 5000;
    Entry& entry = known_[Key(kind, key)];
    if (entry.unsent_seq == 0) unsent_.emplace_back(kind, key);
    entry = {std::string(body), ++seq_};
    if (unsent_.size() == kMostUnsent) send_puts();
  }

  std::int64_t incarnation() const override { return incarnation_; }
  Seq last_seq() override { return seq_; }

  void scan_since(Seq seq, KindSet kinds, const Visitor& visit) override {
    scan(fmt::format("seq > {} AND (({})::bigint >> kind) & 1 <> 0 ORDER BY seq", seq, kinds), visit);
  }

  std::int64_t count_since(Seq seq, Kind kind) override {
    send_puts();
    std::int64_t count = 0;
    connection_.query(
        fmt::format("SELECT count(*) FROM {} WHERE seq > {} AND kind = {}", table_, seq, number_of(kind)), {},
        [&](const Row& row) { count = row.integer(0); });
    return count;
  }

  void scan_page(Kind kind, std::string_view first_key, std::size_t count, const Visitor& visit) override {
    const std::span bytes(reinterpret_cast<const std::uint8_t*>(first_key.data()), first_key.size());
    scan(
        fmt::format("kind = {} AND key >= decode('{:02x}', 'hex') AND length(body) > 0 ORDER BY key LIMIT {}",
                    number_of(kind), fmt::join(bytes, ""), count),
        visit);
  }

  void raise_format() override {
    send_puts();
    if (format_ == 1)
      connection_.query("ALTER TABLE " + table_ + " RENAME TO cerca_" + records_table(kStoreFormat));
    connection_.query(fmt::format("{} {} UPDATE cerca_store SET format = {}", kNoSamplesOfBodies,
                                  add_log_sizes(), kStoreFormat));
  }

 private:
  using Key = std::pair<Kind, std::string>;

  struct Entry {
    std::string body;
    Seq unsent_seq = 0;
  };

  void send_puts() {
    if (unsent_.empty()) return;
    std::vector<std::int64_t> kinds;
    std::vector<std::string_view> keys;
    std::vector<std::int64_t> seqs;
    std::vector<std::string_view> bodies;
    for (const Key& key : unsent_) {
      Entry& entry = known_.at(key);
      kinds.push_back(number_of(key.first));
      keys.emplace_back(key.second);
      seqs.push_back(std::exchange(entry.unsent_seq, 0));
      bodies.emplace_back(entry.body);
    }
    connection_.query("INSERT INTO " + table_ +
                          " SELECT * FROM unnest($1::smallint[], $2::bytea[], $3::bigint[], "
                          "$4::bytea[]) "
                          "ON CONFLICT (kind, key) DO UPDATE SET seq = excluded.seq, body = excluded.body",
                      {kinds, keys, seqs, bodies});
    if (!knows_all_providers_) known_.clear();
    unsent_.clear();
  }

  void scan(const std::string& condition, const Visitor& visit) {
    send_puts();
    std::string key;
    std::string body;
    connection_.stream(
        "SELECT kind, key, seq, body FROM " + table_ + " WHERE " + condition, [&](const Row& row) {
          visit({static_cast<Kind>(row.integer(0)), row.bytes(1, key), row.integer(2), row.bytes(3, body)});
        });
  }

  // Once the gets so far have cost about what reading every record would.
  bool scan_would_pay() {
    constexpr std::int64_t kRowsPerGet = 50;
    ++provider_gets_;
    return provider_gets_ % 1000 == 0 &&
           provider_gets_ * kRowsPerGet >
               connection_.query("SELECT reltuples::bigint FROM pg_class WHERE oid = '" + table_ +
                                 "'::regclass");
  }

  void learn_all_providers() {
    scan(fmt::format("kind = {}", number_of(Kind::provider)),
         [&](const Record& record) { known_[Key(record.kind, record.key)] = {std::string(record.body)}; });
    knows_all_providers_ = true;
  }

  Connection connection_;
  std::string name_;
  int format_;
  std::string table_;
  std::string body_;

  // Of the transaction under way.
  bool is_open_ = false;
  std::int64_t incarnation_ = 0;
  Seq seq_at_start_ = 0;
  Seq seq_ = 0;
  boost::unordered_flat_map<Key, Entry> known_;
  std::vector<Key> unsent_;
  std::int64_t provider_gets_ = 0;
  bool knows_all_providers_ = false;
};

bool has_tables(Connection& connection) {
  return connection.query(
             "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = "
             "'cerca_store'") != 0;
}

bool has_records(Connection& connection) {
  return has_tables(connection) && connection.query("SELECT seq FROM cerca_store") > 0;
}

class PostgresBackend final : public Backend {
 public:
  PostgresBackend(std::string url, bool create) : url_(std::move(url)) {
    Connection connection(url_);
    // Replicas that start together make the tables once.
    connection.start("BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(hashtext('cerca'))");
    if (!create && !has_records(connection)) refuse_missing_store(url_);
    if (create && !has_tables(connection)) {
      connection.query(fmt::format("{} {} {} {} INSERT INTO cerca_store VALUES ({}, 0)", kSchema,
                                   kPostgresLogSchema, kNoSamplesOfBodies, add_log_sizes(), kStoreFormat));
    }
    format_ = known_format(without_passwords(url_), connection.query("SELECT format FROM cerca_store"));
    connection.query("COMMIT");
  }

  int format() const override { return format_; }

  bool is_read_only() override {
    return 0 != Connection(url_).start(
                    "SELECT (current_setting('transaction_read_only')::boolean OR NOT "
                    "has_table_privilege('cerca_store', 'UPDATE'))::integer");
  }

  std::unique_ptr<Store> connect() override { return std::make_unique<PostgresStore>(url_, format_); }
  std::unique_ptr<Log> connect_log(bool /*create*/) override { return open_postgres_log(url_); }

  void purge(std::string_view /*trace*/) override {
    Connection connection(url_);
    postgres::purge_table(connection, "cerca_" + records_table(format_));
  }

  std::jthread watch(const std::function<void()>& hint) override {
    return std::jthread([this, hint](const std::stop_token& stop) {
      for (Connection connection(url_); !stop.stop_requested();) {
        try {
          if (connection.hears("cerca")) hint();
        } catch (const Error&) {
          // Whoever reads the feed reports the trouble.
          std::this_thread::sleep_for(std::chrono::milliseconds(250));
        }
      }
    });
  }

 private:
  std::string url_;
  int format_ = 0;
};

}  // namespace

bool postgres_has_store(const std::string& url) {
  Connection connection(url);
  connection.start("SELECT 1");
  return has_records(connection);
}

std::unique_ptr<Backend> open_postgres(const std::string& url, bool create) {
  return std::make_unique<PostgresBackend>(url, create);
}

}  // namespace cerca::store
