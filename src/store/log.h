#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cerca/provider.h"
#include "cerca/store.h"

namespace cerca::store {

// The numbers are stored.
enum class LogKind { searches = 1, events = 2 };

// When room runs out, the least worth keeping goes first. The numbers are stored.
enum class Worth { unvouched = -1, usual = 0, hire = 1 };
inline constexpr Worth kWorths[] = {Worth::unvouched, Worth::usual, Worth::hire};

struct LogBatch {
  LogKind kind;
  Time first;  // The earliest and latest of its records.
  Time last;
  std::string_view body;
  int format = kStoreFormat;  // The store's when it was written.
  Worth worth = Worth::usual;
};

// The batches that are alike in all three.
struct Stream {
  LogKind kind;
  int format;
  Worth worth;

  // What the table's `kind` column holds. Each format has numbers of its own, so an older cerca that is still
  // running never sees a batch that it cannot read, and what it appends is still read rightly.
  std::int64_t number() const {
    return static_cast<int>(kind) + 10 * (format - 1) + 100 * static_cast<int>(worth);
  }
};
inline Stream stream_of(const LogBatch& batch) { return {batch.kind, batch.format, batch.worth}; }

// In the order in which they are read, and dropped.
std::vector<Stream> streams_of(LogKind kind);

// Batches in the order they came, under a write lock of their own. One connection, for one thread at a time.
class Log {
 public:
  virtual ~Log() = default;

  // Within a stream, batches appear in the order of their ids.
  using Id = std::int64_t;
  using Visitor = std::function<void(Id, const LogBatch&)>;

  // Gives a batch's new body, in the batch's format, or nothing to leave it as it is.
  using Edit = std::function<std::optional<std::string>(const LogBatch&)>;
  // What an append outlives.
  enum class Durability { crash, power_cut };

  // If it fails, it may be repeated: the batch is then kept once. A `rewrite` that starts after `edit` has
  // been called sees the batch.
  void append(LogBatch batch, Durability durability = Durability::crash, const Edit& edit = {});
  // Those that may hold a record from `since` on, stream by stream.
  void scan(LogKind kind, Time since, const std::function<void(const LogBatch&)>& visit);
  // Those whose span of time has that moment, and that are among the first few to end from then on. `wants`
  // is asked before each is read.
  void scan_at(LogKind kind, Time moment, const std::function<bool(Id)>& wants,
               const std::function<void(const LogBatch&)>& visit);
  virtual Id last_id() = 0;
  // The first few with an id in (after, last], in one short read that is over before `visit` is called.
  virtual void read_some(Stream stream, Time since, Id after, Id last, const Visitor& visit) = 0;
  // Edits every batch, searches first. If another process changes one meanwhile, `edit` is given it again.
  void rewrite(const Edit& edit);
  // Wipes what was replaced or dropped from the log's files, at least where it held `trace`.
  virtual void purge(std::string_view trace) = 0;

  std::int64_t size_bytes() { return bytes_of(LogKind::searches) + bytes_of(LogKind::events); }
  // What the log could still grow by before its disk is full.
  virtual std::int64_t free_bytes() = 0;
  // For when the disk is short: drops old searches, of no more than that worth, until the log has that much
  // room inside its own file. Returns whether it has.
  bool make_room(std::int64_t bytes, Worth most);
  // Whether `make_room` has anything to work with.
  bool can_make_room() { return bytes_of(LogKind::searches) > 0 || reusable_bytes() > kSpareBytes; }

  // Drops the batches that ended before `cutoff`, then the oldest until it fits. Returns whether it took the
  // latter. Each process of a store may call it: what one has dropped, the others find gone.
  bool evict(Time cutoff, std::int64_t max_bytes);

 protected:
  struct Header {
    Id id;
    std::int64_t stream;
    Time first;
  };

  // Commits what `inserts` does, unless it throws.
  virtual void in_transaction(Durability durability, const std::function<void()>& inserts) = 0;
  // Returns when those that were under way, in any process, have ended.
  virtual void wait_for_transactions() = 0;
  virtual void insert(const LogBatch& batch) = 0;
  virtual std::vector<Header> first_to_end_from(Time moment, std::int64_t count) = 0;
  // Only if it still has that size, which each rewrite lowers.
  virtual bool replace(Id id, std::int64_t size, std::string_view body) = 0;
  virtual std::int64_t reusable_bytes() { return 0; }
  virtual std::int64_t bytes_in(std::int64_t stream) = 0;
  // Each returns whether any went. Few go at a time, so that no transaction needs much room of its own.
  virtual bool drop_some_before(Time cutoff) = 0;
  virtual bool drop_oldest_in(std::int64_t stream) = 0;

  static std::int64_t ms_of(Time time) { return time.time_since_epoch().count(); }
  static Time time_of(std::int64_t ms) { return Time(std::chrono::milliseconds(ms)); }

 private:
  void for_each(LogKind kind, Time since, const Visitor& visit);
  std::int64_t bytes_of(LogKind kind);
  bool drop_oldest(LogKind kind, Worth most);

  static constexpr std::int64_t kSpareBytes = 32 << 10;  // For the indexes to grow by.
};

}  // namespace cerca::store
