#include "store/sqlite.h"

#include <sqlite3.h>

#include <algorithm>
#include <chrono>
#include <cstring>

#include "text/failure.h"

namespace cerca::store::sqlite {
namespace {

constexpr std::chrono::milliseconds kPatience{60'000};

// SQLite's own handler backs off to 100 ms, and would seldom find a busy server between two commits.
template <int kMostMs = kPatience.count()>
int wait_for_lock(void* /*context*/, int attempts) {
  sqlite3_sleep(1);
  return attempts < kMostMs ? 1 : 0;
}

Message cause_of(int status, sqlite3* handle) {
  if (status == SQLITE_FULL) return Message("disk_full");
  if (status == SQLITE_BUSY) return Message("store_busy");
  if (status == SQLITE_CORRUPT) return Message("file_damaged");
  if (status == SQLITE_READONLY) return Message("file_read_only");
  std::string words = sqlite3_errmsg(handle);
  if (const int system = sqlite3_system_errno(handle);
      system != 0 && (status == SQLITE_IOERR || status == SQLITE_CANTOPEN))
    words += std::string(" (") + std::strerror(system) + ")";
  return text::untranslated(words);
}

}  // namespace

Rows::~Rows() { sqlite3_reset(statement_); }

bool Rows::next() {
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.check(status);
  is_done_ = status == SQLITE_DONE;
  return !is_done_;
}

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string_view Rows::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

void Rows::bind(int position, std::int64_t value) {
  database_.check(sqlite3_bind_int64(statement_, position, value));
}

void Rows::bind(int position, std::string_view bytes) {
  // A null pointer would bind NULL.
  database_.check(sqlite3_bind_blob64(statement_, position, bytes.empty() ? "" : &bytes.front(), bytes.size(),
                                      SQLITE_STATIC));
}

Database::Database(const std::string& uri, std::string name)
    : name_(std::move(name)), handle_(nullptr, sqlite3_close) {
  const int status = sqlite3_open_v2(uri.c_str(), std::out_ptr(handle_),
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  check(status);
  sqlite3_busy_handler(handle_.get(), wait_for_lock<>, nullptr);
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
}

void Database::execute(const std::string& statements) {
  check(sqlite3_exec(handle_.get(), statements.c_str(), nullptr, nullptr, nullptr));
}

int Database::try_without_waiting(const char* statements) {
  sqlite3_busy_handler(handle_.get(), nullptr, nullptr);
  const int status = sqlite3_exec(handle_.get(), statements, nullptr, nullptr, nullptr);
  sqlite3_busy_handler(handle_.get(), wait_for_lock<>, nullptr);
  rollback();
  return status;
}

bool Database::is_read_only() {
  return sqlite3_db_readonly(handle_.get(), "main") == 1 ||
         try_without_waiting("BEGIN IMMEDIATE") == SQLITE_READONLY;
}

// With a write-ahead log, each connection holds a shared lock on the file for as long as it is open.
bool Database::is_alone() {
  return try_without_waiting("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE") != SQLITE_BUSY;
}

void Database::copy_to(Database& target, const std::function<void(double)>& on_progress) {
  // Inside a transaction, other writers cannot make the copy start again.
  execute("BEGIN; SELECT count(*) FROM sqlite_schema");
  std::unique_ptr<sqlite3_backup, int (*)(sqlite3_backup*)> copy(
      sqlite3_backup_init(target.handle_.get(), "main", handle_.get(), "main"), sqlite3_backup_finish);
  if (!copy) target.check(SQLITE_ERROR);
  int status = SQLITE_OK;
  while ((status = sqlite3_backup_step(copy.get(), 1024)) == SQLITE_OK)
    on_progress(1 - static_cast<double>(sqlite3_backup_remaining(copy.get())) /
                        sqlite3_backup_pagecount(copy.get()));
  copy.reset();
  rollback();
  if (status != SQLITE_DONE) target.check(status);
}

// It must wait for older readers, and writers wait for it, so it gives way to them between short tries.
void Database::empty_write_ahead_log() {
  constexpr int kTryMs = 50;
  const auto give_up_at = std::chrono::steady_clock::now() + kPatience;
  sqlite3_busy_handler(handle_.get(), wait_for_lock<kTryMs>, nullptr);
  int status = SQLITE_OK;
  while ((status = sqlite3_wal_checkpoint_v2(handle_.get(), "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr,
                                             nullptr)) == SQLITE_BUSY &&
         std::chrono::steady_clock::now() < give_up_at)
    sqlite3_sleep(kTryMs);
  sqlite3_busy_handler(handle_.get(), wait_for_lock<>, nullptr);
  check(status);
}

// Through SQLite's own descriptor: closing another would drop its locks.
bool Database::file_contains(std::string_view bytes) {
  sqlite3_file* file = nullptr;
  sqlite3_int64 size = 0;
  check(sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)));
  check(file->pMethods->xFileSize(file, &size));
  // A whole number of pages of any size, so no row's leftover is cut in two.
  std::string block(1 << 16, '\0');
  for (sqlite3_int64 at = 0; at < size; at += std::ssize(block)) {
    const int status = file->pMethods->xRead(file, block.data(), static_cast<int>(block.size()), at);
    if (status != SQLITE_IOERR_SHORT_READ) check(status);
    if (memmem(block.data(), block.size(), bytes.data(), bytes.size()) != nullptr) return true;
  }
  return false;
}

void Database::purge(std::string_view trace) {
  run("PRAGMA schema_version");  // The first read is what opens the write-ahead log.
  empty_write_ahead_log();
  // secure_delete misses the copy that a row leaves behind when it moves to another page.
  if (!file_contains(trace)) return;
  execute("PRAGMA secure_delete = ON; PRAGMA temp_store = FILE; VACUUM");
  empty_write_ahead_log();
}

void Database::rollback() noexcept {
  if (sqlite3_get_autocommit(handle_.get()) == 0)
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

sqlite3_stmt* Database::prepared(const char* sql) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr)
    check(sqlite3_prepare_v3(handle_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
  return statement;
}

void Database::check(int status) const {
  if (status == SQLITE_OK) return;
  if (status == SQLITE_NOTADB) throw Error("not_a_store", {{"store", name_}});
  throw Error("store_unusable", {{"store", name_}, {"cause", cause_of(status, handle_.get())}});
}

}  // namespace cerca::store::sqlite
