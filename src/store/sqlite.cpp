#include "store/sqlite.h"

#include <sqlite3.h>

#include <cstring>

#include "text/failure.h"

namespace cerca::store::sqlite {
namespace {

// SQLite's own handler backs off to 100 ms, and would seldom find a busy server between two commits.
int wait_for_lock(void* /*context*/, int attempts) {
  constexpr int kPatienceMs = 60'000;
  sqlite3_sleep(1);
  return attempts < kPatienceMs ? 1 : 0;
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
  sqlite3_busy_handler(handle_.get(), wait_for_lock, nullptr);
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
}

void Database::execute(const std::string& statements) {
  check(sqlite3_exec(handle_.get(), statements.c_str(), nullptr, nullptr, nullptr));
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
