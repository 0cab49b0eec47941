#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "store/log.h"

// The durable record: (kind, key) → body, each with the sequence number of its last write. "Everything after
// seq N" is the change feed. A store knows nothing of what bodies mean, and never removes a key: an empty
// body is a tombstone. Failures are Error::Kind::unavailable.
namespace cerca::store {

// The numbers are stored.
enum class Kind {
  provider = 1,
  rating = 2,
  setting = 3,
  config = 4,
  priors = 5,
  key = 6,
  model = 7,
  model_body = 8,
  experiment = 9,
  sync = 10,
  track_record = 11,
  user_history = 12,
  user_ledger = 13,
  feedback_state = 14
};

inline std::int64_t number_of(Kind kind) { return static_cast<std::int64_t>(kind); }

// A bit for each kind.
using KindSet = std::int64_t;
inline constexpr KindSet kEveryKind = -1;
inline KindSet bit_of(Kind kind) { return KindSet{1} << number_of(kind); }

using Seq = std::int64_t;

struct Record {
  Kind kind;
  std::string_view key;
  Seq seq;
  std::string_view body;
};

using Visitor = std::function<void(const Record&)>;

enum class Access { read, write };

// One connection, for one thread at a time. Everything happens inside a Transaction.
class Store {
 public:
  virtual ~Store() = default;

  // A reader sees one moment throughout. Writers take turns, across processes too.
  virtual void begin(Access access) = 0;
  // Durable when it returns.
  virtual void commit() = 0;
  virtual void rollback() noexcept = 0;

  // Empty if the key is absent. Valid until the next call.
  virtual std::string_view get(Kind kind, std::string_view key) = 0;
  virtual void put(Kind kind, std::string_view key, std::string_view body) = 0;

  // Changes when the database may have been restored from a backup, or replaced by a standby. A seq or a
  // version that was seen before may then stand for something else.
  virtual std::int64_t incarnation() const { return 0; }
  virtual Seq last_seq() = 0;
  // In order of seq. A visitor must not use the store.
  virtual void scan_since(Seq seq, KindSet kinds, const Visitor& visit) = 0;
  virtual std::int64_t count_since(Seq seq, Kind kind) = 0;
  // In order of key, without tombstones.
  void scan_kind(Kind kind, const Visitor& visit) { scan_page(kind, "", kAll, visit); }
  // The same, for the first `count` from a key on.
  virtual void scan_page(Kind kind, std::string_view first_key, std::size_t count, const Visitor& visit) = 0;
  static constexpr std::size_t kAll = INT64_MAX;

  // The last step of a migration's transaction, when no other connection of this process is reading: makes
  // the tables those of kStoreFormat.
  virtual void raise_format() = 0;
};

class Transaction {
 public:
  Transaction(Store& store, Access access) : store_(store) { store.begin(access); }
  Transaction(const Transaction&) = delete;
  ~Transaction() { store_.rollback(); }

  void commit() { store_.commit(); }

 private:
  Store& store_;
};

// Where a store lives. Any thread may ask it for connections.
class Backend {
 public:
  virtual ~Backend() = default;
  // As it was when the store was opened.
  virtual int format() const = 0;
  virtual bool is_read_only() = 0;
  virtual std::unique_ptr<Store> connect() = 0;
  // With `create` false, null if there is no log yet.
  virtual std::unique_ptr<Log> connect_log(bool create) = 0;
  // Wipes the records' earlier bodies from the store's files, at least where they held `trace`.
  virtual void purge(std::string_view /*trace*/) {}
  // Those that migrations have left beside the store.
  virtual std::vector<std::unique_ptr<Backend>> kept_copies() { return {}; }
  // While the thread lives, calls `hint` soon after most commits of any process. SQLite never does.
  virtual std::jthread watch(const std::function<void()>& /*hint*/) { return {}; }
};

// The right to migrate a store, which one process has at a time. It ends with the process.
class MigrationLock {
 public:
  virtual ~MigrationLock() = default;

  // The caller itself must have no connection open. It takes up to a second or so.
  virtual bool is_open_elsewhere() = 0;

  // Copies the store, where the back end can, while the caller keeps writers out. The copy is kept only if
  // `keep_copy` is then called, which returns its path.
  virtual void copy_store(const std::function<void(double share_done)>& /*on_progress*/) {}
  virtual std::string keep_copy(int /*format*/) { return {}; }
};

}  // namespace cerca::store
