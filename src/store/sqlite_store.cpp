#include "store/sqlite_store.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <filesystem>
#include <mutex>

#include "cerca/error.h"
#include "codec/secrets.h"
#include "store/format.h"
#include "store/sqlite_log.h"

namespace cerca::store {
namespace {

constexpr std::int64_t kApplicationId = 0x43455243;  // "CERC"

constexpr const char* kSchema = R"(
  CREATE TABLE records_v2 (seq INTEGER PRIMARY KEY, kind INTEGER NOT NULL, key BLOB NOT NULL, body BLOB NOT NULL);
  CREATE UNIQUE INDEX records_by_key ON records_v2 (kind, key);
)";

class SqliteStore final : public Store {
 public:
  SqliteStore(const std::string& uri, const std::string& name, int format)
      : sql_(records_table(format)), database_(uri, name), name_(name), format_(format) {
    database_.execute(
        "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 8000; "
        "PRAGMA cache_size = -4000; PRAGMA journal_size_limit = 67108864");
  }

  void begin(Access access) override {
    database_.run(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN");
    try {
      check_same_format(name_, database_.run("PRAGMA user_version"), format_);
      if (access == Access::write) seq_ = seq_at_start_ = last_seq();
    } catch (const Error&) {
      rollback();
      throw;
    }
  }
  void commit() override { database_.run("COMMIT"); }
  void rollback() noexcept override { database_.rollback(); }

  std::string_view get(Kind kind, std::string_view key) override {
    auto rows = database_.query(sql_.get.c_str(), number_of(kind), key);
    body_ = rows.next() ? rows.bytes(0) : "";
    return body_;
  }

  void put(Kind kind, std::string_view key, std::string_view body) override {
    database_.run(sql_.put.c_str(), ++seq_, number_of(kind), key, body);
  }

  Seq last_seq() override { return database_.run(sql_.last_seq.c_str()); }

  void scan_since(Seq seq, KindSet kinds, const Visitor& visit) override {
    scan(visit, sql_.since.c_str(), seq, kinds);
  }

  std::int64_t count_since(Seq seq, Kind kind) override {
    return database_.run(sql_.count_since.c_str(), seq, number_of(kind));
  }

  void scan_page(Kind kind, std::string_view first_key, std::size_t count, const Visitor& visit) override {
    scan(visit, sql_.of_kind.c_str(), number_of(kind), first_key, static_cast<std::int64_t>(count));
  }

  void raise_format() override {
    // A server of format 1 reads max(seq) after it takes the write lock, and keeps the lock if that fails.
    // The view lets it through, to fail on the next statement, and tells it that nothing has changed.
    if (format_ == 1)
      database_.execute(
          fmt::format("ALTER TABLE records RENAME TO {}; CREATE VIEW records AS SELECT {} AS seq",
                      records_table(kStoreFormat), seq_at_start_));
    database_.execute(fmt::format("PRAGMA user_version = {}", kStoreFormat));
  }

 private:
  struct Statements {
    explicit Statements(const std::string& table)
        : get("SELECT body FROM " + table + " WHERE kind = ? AND key = ?"),
          put("INSERT OR REPLACE INTO " + table + " VALUES (?, ?, ?, ?)"),
          last_seq("SELECT max(seq) FROM " + table),
          since("SELECT kind, key, seq, body FROM " + table +
                " WHERE seq > ? AND (? >> kind) & 1 ORDER BY seq"),
          count_since("SELECT count(*) FROM " + table + " NOT INDEXED WHERE seq > ? AND kind = ?"),
          of_kind("SELECT kind, key, seq, body FROM " + table +
                  " WHERE kind = ? AND key >= ? AND length(body) > 0 ORDER BY key LIMIT ?") {}
    std::string get, put, last_seq, since, count_since, of_kind;
  };

  void scan(const Visitor& visit, const char* sql, const auto&... values) {
    for (auto rows = database_.query(sql, values...); rows.next();) {
      visit({static_cast<Kind>(rows.integer(0)), rows.bytes(1), rows.integer(2), rows.bytes(3)});
    }
  }

  const Statements sql_;
  sqlite::Database database_;
  std::string name_;
  int format_;
  Seq seq_ = 0;
  Seq seq_at_start_ = 0;
  std::string body_;
};

std::string uri_of_file(const std::string& path, bool create) {
  if (create) create_private_file(path);

  if (!std::filesystem::is_regular_file(path)) throw Error("not_a_store", {{"store", path}});
  // An absolute path is never taken for a URI, whatever it holds.
  return std::filesystem::absolute(path);
}

class SqliteBackend : public Backend {
 public:
  SqliteBackend(const std::string& location, bool create)
      : name_(location),
        uri_(location == ":memory:" ? new_memory_uri() : uri_of_file(location, create)),
        first_(uri_, name_) {
    if (is_blank() && (create || location == ":memory:")) initialize();
    if (first_.run("PRAGMA application_id") != kApplicationId) throw Error("not_a_store", {{"store", name_}});
    if (is_cut_short()) throw Error("store_cut_short", {{"store", name_}});
    format_ = known_format(name_, first_.run("PRAGMA user_version"));
  }

  int format() const override { return format_; }

  bool is_read_only() override {
    const std::lock_guard lock(mutex_);
    return first_.is_read_only();
  }

  std::unique_ptr<Store> connect() override { return std::make_unique<SqliteStore>(uri_, name_, format_); }

  std::unique_ptr<Log> connect_log(bool create) override {
    const std::lock_guard lock(mutex_);
    const bool is_backup = first_.run("SELECT count(*) FROM sqlite_schema WHERE name = 'log'") != 0;
    if (is_backup && !create) return open_sqlite_log(uri_, name_);
    const bool is_in_memory = name_ == ":memory:";
    const std::string uri = is_in_memory ? "file:/log-" + uri_.substr(6) : uri_ + "-log";
    if (!log_keeper_) {
      if (!create && (is_in_memory || !std::filesystem::exists(uri))) return nullptr;
      if (is_backup) set_log_aside();
      auto keeper =
          std::make_unique<sqlite::Database>(is_in_memory ? uri : uri_of_file(uri, true), name_ + "-log");
      // Large pages take fewer system calls for each megabyte.
      keeper->execute(fmt::format("PRAGMA page_size = 32768; PRAGMA journal_mode = WAL; {}", kLogSchema));
      log_keeper_ = std::move(keeper);
    }
    if (is_backup) move_log_out();
    return open_sqlite_log(uri, name_ + "-log");
  }

  void purge(std::string_view trace) override { sqlite::Database(uri_, name_).purge(trace); }

  std::vector<std::unique_ptr<Backend>> kept_copies() override {
    std::vector<std::unique_ptr<Backend>> copies;
    if (name_ == ":memory:") return copies;
    for (const std::string& path : copies_kept_by_migrations(uri_))
      copies.push_back(open_sqlite(path, false));
    return copies;
  }

 protected:
  std::unique_ptr<Log> connect_log_in_same_file() {
    first_.execute(kLogSchema);
    return open_sqlite_log(uri_, name_);
  }

 private:
  static std::string new_memory_uri() {
    static std::atomic<int> count = 0;
    return fmt::format("file:/cerca-{}?vfs=memdb", ++count);
  }

  // A log left by another store at this path is neither mixed with this one's nor destroyed.
  void set_log_aside() const {
    const std::string aside = uri_ + "-old-log-" + codec::to_base64url(codec::random_bytes(6));
    std::error_code absent;
    for (const char* suffix : {"", "-wal", "-shm"})
      std::filesystem::rename(uri_ + "-log" + suffix, aside + suffix, absent);
  }

  void move_log_out() {
    for (auto row = first_.query("SELECT id, kind, first_ms, last_ms, body FROM log"); row.next();) {
      log_keeper_->run("INSERT OR IGNORE INTO log VALUES (?, ?, ?, ?, ?)", row.integer(0), row.integer(1),
                       row.integer(2), row.integer(3), row.bytes(4));
    }
    first_.execute("PRAGMA secure_delete = ON; DROP TABLE IF EXISTS log; DROP TABLE IF EXISTS log_sizes");
  }

  // SQLite sees that whole pages are missing, but takes the lost end of a page for zeros. While the
  // write-ahead file has pages, the store's own may be half written.
  bool is_cut_short() {
    std::error_code absent;
    const auto page_bytes = static_cast<std::uintmax_t>(first_.run("PRAGMA page_size"));
    return std::filesystem::file_size(uri_, absent) % page_bytes != 0 &&
           std::filesystem::file_size(uri_ + "-wal", absent) == 0;
  }

  bool is_blank() {
    return first_.run("PRAGMA application_id") == 0 && first_.run("SELECT count(*) FROM sqlite_schema") == 0;
  }

  void initialize() {
    first_.execute("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
    // Another process may have got there first.
    if (is_blank()) {
      set_log_aside();
      first_.execute(fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {}", kSchema,
                                 kApplicationId, kStoreFormat));
    }
    first_.execute("COMMIT");
  }

  std::string name_;
  std::string uri_;
  sqlite::Database first_;  // A store in memory lasts as long as a connection to it.
  int format_ = 0;
  std::mutex mutex_;
  std::unique_ptr<sqlite::Database> log_keeper_;
};

// Its log stays in its one file.
class SqliteBackup final : public SqliteBackend {
 public:
  using SqliteBackend::SqliteBackend;
  std::unique_ptr<Log> connect_log(bool /*create*/) override { return connect_log_in_same_file(); }
};

constexpr std::string_view kPartialMark = ".cerca-partial-";

// Each backup shares a lock on its folder. One that finds itself alone clears what killed ones left there.
class BackupFolder {
 public:
  explicit BackupFolder(const std::filesystem::path& folder)
      : descriptor_(::open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) {
      std::error_code ignored;
      for (const auto& file : std::filesystem::directory_iterator(folder, ignored)) {
        if (file.path().filename().string().contains(kPartialMark)) std::filesystem::remove(file, ignored);
      }
    }
    flock(descriptor_, LOCK_SH);
  }
  BackupFolder(const BackupFolder&) = delete;
  ~BackupFolder() { ::close(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace

void create_private_file(const std::string& path) {
  const int file = ::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600);
  if (file < 0 && errno != EEXIST)
    throw Error("cannot_create_store", {{"store", path}, {"detail", std::strerror(errno)}});
  if (file >= 0) ::close(file);
}

void make_sqlite_file(const std::string& path, const std::function<void(Backend&)>& fill) {
  // SQLite would replay it over the new file.
  if (std::filesystem::exists(path + "-wal")) throw Error("stray_wal", {{"path", path}});
  // Under another name until it is whole, so that a backup cut short is never taken for a good one.
  const BackupFolder folder(std::filesystem::absolute(path).parent_path());
  const std::string partial = path + std::string(kPartialMark) + codec::to_base64url(codec::random_bytes(6));
  try {
    fill(*std::make_unique<SqliteBackup>(partial, true));
    if (std::filesystem::exists(partial + "-wal")) throw Error("backup_unfinished", {{"path", path}});
    std::filesystem::rename(partial, path);
  } catch (...) {
    for (const char* suffix : {"", "-wal", "-shm"}) std::filesystem::remove(partial + suffix);
    throw;
  }
}

std::unique_ptr<Backend> open_sqlite(const std::string& path, bool create) {
  return std::make_unique<SqliteBackend>(path, create);
}

}  // namespace cerca::store
