#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

struct sqlite3;
struct sqlite3_stmt;

// SQLite's C interface with ownership and errors.
namespace cerca::store::sqlite {

class Database;

// One run of a prepared statement.
class Rows {
 public:
  Rows(Database& database, sqlite3_stmt* statement) : database_(database), statement_(statement) {}
  Rows(const Rows&) = delete;
  template <class... Values>
  Rows(Database& database, sqlite3_stmt* statement, const Values&... values) : Rows(database, statement) {
    int position = 0;
    (bind(++position, values), ...);
  }
  ~Rows();

  bool next();
  bool is_done() const { return is_done_; }
  std::int64_t integer(int column) const;
  std::string_view bytes(int column) const;

 private:
  void bind(int position, std::int64_t value);
  void bind(int position, std::string_view bytes);

  Database& database_;
  sqlite3_stmt* statement_;
  bool is_done_ = false;
};

class Database {
 public:
  // `name` is for messages.
  Database(const std::string& uri, std::string name);
  ~Database();

  void execute(const std::string& statements);

  // `sql` is prepared once, and known by its address, so it must last as long as the database. Values are
  // integers or bytes, and must outlive the rows.
  template <class... Values>
  Rows query(const char* sql, const Values&... values) {
    return Rows(*this, prepared(sql), values...);
  }

  // The first column of the first row, or 0.
  template <class... Values>
  std::int64_t run(const char* sql, const Values&... values) {
    Rows rows = query(sql, values...);
    const std::int64_t first = rows.next() ? rows.integer(0) : 0;
    // A write commits, or fails to, only at its last step.
    while (!rows.is_done()) rows.next();
    return first;
  }

  // Whether writes are refused, for the file or for the two beside it.
  bool is_read_only();
  // Of a connection that has not been used yet: whether it is the only one to the file, in any process.
  bool is_alone();
  // As it is at one moment, page by page, into an empty database.
  void copy_to(Database& target, const std::function<void(double share_done)>& on_progress);

  // Wipes deleted rows from the file and its write-ahead log, at least where they held `trace`.
  void purge(std::string_view trace);

  void rollback() noexcept;
  void check(int status) const;

 private:
  sqlite3_stmt* prepared(const char* sql);
  // Returns SQLite's status, and leaves no transaction open.
  int try_without_waiting(const char* statements);
  void empty_write_ahead_log();
  bool file_contains(std::string_view bytes);

  std::string name_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
};

}  // namespace cerca::store::sqlite
