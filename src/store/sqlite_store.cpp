#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <filesystem>

#include "cerca/error.h"
#include "store/sqlite.h"
#include "store/store.h"

namespace cerca::store {
namespace {

constexpr std::int64_t kApplicationId = 0x43455243;  // "CERC"
constexpr std::int64_t kSchemaVersion = 1;

constexpr const char* kSchema = R"(
  CREATE TABLE records (seq INTEGER PRIMARY KEY, kind INTEGER NOT NULL, key BLOB NOT NULL, body BLOB NOT NULL);
  CREATE UNIQUE INDEX records_by_key ON records (kind, key);
)";

class SqliteStore final : public Store {
 public:
  SqliteStore(const std::string& uri, const std::string& name) : database_(uri, name) {
    database_.execute(
        "PRAGMA synchronous = FULL; PRAGMA cache_size = -8000; PRAGMA journal_size_limit = 67108864");
  }

  void begin(Access access) override {
    database_.run(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN");
    if (access == Access::write) seq_ = last_seq();
  }
  void commit() override { database_.run("COMMIT"); }
  void rollback() noexcept override { database_.rollback(); }

  std::string_view get(Kind kind, std::string_view key) override {
    auto rows = database_.query("SELECT body FROM records WHERE kind = ? AND key = ?", number_of(kind), key);
    body_ = rows.next() ? rows.bytes(0) : "";
    return body_;
  }

  void put(Kind kind, std::string_view key, std::string_view body) override {
    database_.run("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)", ++seq_, number_of(kind), key, body);
  }

  Seq last_seq() override { return database_.run("SELECT max(seq) FROM records"); }

  void scan_since(Seq seq, const Visitor& visit) override {
    scan("SELECT kind, key, seq, body FROM records WHERE seq > ? ORDER BY seq", seq, visit);
  }

  void scan_kind(Kind kind, const Visitor& visit) override {
    scan("SELECT kind, key, seq, body FROM records WHERE kind = ? AND length(body) > 0 ORDER BY key",
         number_of(kind), visit);
  }

 private:
  static std::int64_t number_of(Kind kind) { return static_cast<std::int64_t>(kind); }

  void scan(const char* sql, std::int64_t value, const Visitor& visit) {
    for (auto rows = database_.query(sql, value); rows.next();) {
      visit({static_cast<Kind>(rows.integer(0)), rows.bytes(1), rows.integer(2), rows.bytes(3)});
    }
  }

  sqlite::Database database_;
  Seq seq_ = 0;
  std::string body_;
};

std::string uri_of_file(const std::string& path, bool create) {
  if (create) {
    // Only its owner may read it: it says where people live.
    const int file = ::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600);
    if (file < 0 && errno != EEXIST)
      throw Error(Error::Kind::unavailable,
                  fmt::format("cannot create the store {}: {}", path, std::strerror(errno)));
    if (file >= 0) ::close(file);
  }
  if (!std::filesystem::exists(path)) {
    throw Error(
        Error::Kind::not_found,
        fmt::format("there is no store at {}; `cerca import` makes one, and --db names another", path));
  }
  if (!std::filesystem::is_regular_file(path))
    throw Error(Error::Kind::invalid, path + " is not a cerca store");
  // An absolute path is never taken for a URI, whatever it holds.
  return std::filesystem::absolute(path);
}

class SqliteBackend final : public Backend {
 public:
  SqliteBackend(const std::string& location, bool create)
      : name_(location),
        uri_(location == ":memory:" ? new_memory_uri() : uri_of_file(location, create)),
        first_(uri_, name_) {
    if (is_blank() && (create || location == ":memory:")) initialize();
    if (first_.run("PRAGMA application_id") != kApplicationId)
      throw Error(Error::Kind::invalid, name_ + " is not a cerca store");
    if (const auto version = first_.run("PRAGMA user_version"); version > kSchemaVersion) {
      throw Error(Error::Kind::invalid,
                  fmt::format("{} has format {}, from a newer cerca; this one reads up to format {}", name_,
                              version, kSchemaVersion));
    }
  }

  std::unique_ptr<Store> connect() override { return std::make_unique<SqliteStore>(uri_, name_); }

 private:
  static std::string new_memory_uri() {
    static std::atomic<int> count = 0;
    return fmt::format("file:/cerca-{}?vfs=memdb", ++count);
  }

  bool is_blank() {
    return first_.run("PRAGMA application_id") == 0 && first_.run("SELECT count(*) FROM sqlite_schema") == 0;
  }

  void initialize() {
    first_.execute("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
    // Another process may have got there first.
    if (is_blank())
      first_.execute(fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {}", kSchema,
                                 kApplicationId, kSchemaVersion));
    first_.execute("COMMIT");
  }

  std::string name_;
  std::string uri_;
  sqlite::Database first_;  // A store in memory lasts as long as a connection to it.
};

}  // namespace

std::unique_ptr<Backend> open(const std::string& location, bool create) {
  return std::make_unique<SqliteBackend>(location, create);
}

}  // namespace cerca::store
