#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

// libpqxx behind a small door: its header is slow to compile, and its errors may quote a password.
namespace cerca::store::postgres {

// A bigint, a bytea, or an array of either.
using Value = std::variant<std::int64_t, std::string_view, std::span<const std::int64_t>,
                           std::span<const std::string_view>>;
using Values = std::initializer_list<Value>;

class Row {
 public:
  explicit Row(std::span<const std::string_view> fields) : fields_(fields) {}

  // NULL is 0.
  std::int64_t integer(std::size_t column) const;
  std::string_view bytes(std::size_t column, std::string& buffer) const;

 private:
  std::span<const std::string_view> fields_;
};

using RowVisitor = std::function<void(const Row&)>;

class Watchdog;

// Any failure drops the link, and with it the transaction. Only `start` makes a new one, so that no statement
// meant for a transaction can run outside it.
class Connection {
 public:
  explicit Connection(std::string url);
  ~Connection();

  // As `query`, for what is safe to repeat: if the link has died since its last use, it tries a new one.
  std::int64_t start(const std::string& sql, Values values = {}, const RowVisitor& visit = {});
  // Returns the first column of the first row, or 0, if there is no visitor. Without values, `sql` may be
  // several statements, and the rows are those of the last.
  std::int64_t query(const std::string& sql, Values values = {}, const RowVisitor& visit = {});
  // As `start`, for statements that lock a table against others, who queue behind them while they wait. So it
  // waits only briefly, and returns false if it did not get the lock.
  bool try_locking(const std::string& sql);
  // For rows of four columns, too many to hold. The visitor must not use the connection.
  void stream(const std::string& sql, const RowVisitor& visit);
  // Waits up to a tenth of a second, and says whether `channel` was notified.
  bool hears(const std::string& channel);
  // Which rolls back any transaction.
  void close() noexcept;

 private:
  struct Link;

  auto guarded(const auto& action);
  void connect();
  void refuse_if_silent();

  std::string url_;
  std::shared_ptr<Watchdog> watchdog_;
  std::unique_ptr<Link> link_;
  bool was_cut_ = false;          // The last failure was the link's, not a statement's.
  bool waited_too_long_ = false;  // It was of a wait for a lock.
};

}  // namespace cerca::store::postgres
