#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "cerca/provider.h"
#include "cerca/store.h"

namespace cerca::store {

// The numbers are stored.
enum class LogKind { searches = 1, events = 2 };

struct LogBatch {
  LogKind kind;
  Time first;  // The earliest and latest of its records.
  Time last;
  std::string_view body;
  int format = kStoreFormat;  // The store's when it was written.
};

// What the table's `kind` column holds. Each format has numbers of its own, so an older cerca that is still
// running never sees a batch that it cannot read, and what it appends is still read rightly.
inline std::int64_t stream_of(LogKind kind, int format) { return static_cast<int>(kind) + 10 * (format - 1); }

// Batches in the order they came, under a write lock of their own. An append outlives the process, but
// perhaps not a power cut. One connection, for one thread at a time.
class Log {
 public:
  virtual ~Log() = default;

  // If it fails, it may be repeated: the batch is then kept once.
  virtual void append(const LogBatch& batch) = 0;
  // Those that may hold a record from `since` on, older formats first.
  void scan(LogKind kind, Time since, const std::function<void(const LogBatch&)>& visit);
  // Searches first. Replaces each batch for which `edit` gives a body in the batch's format, and purges the
  // old one from the disk.
  void rewrite(const std::function<std::optional<std::string>(const LogBatch&)>& edit);

  std::int64_t size_bytes() { return bytes_of(LogKind::searches) + bytes_of(LogKind::events); }
  // What the log could still grow by before its disk is full.
  virtual std::int64_t free_bytes() = 0;
  // Drops the batches that ended before `cutoff`, then the oldest until it fits. Returns whether it took the
  // latter. Each process of a store may call it: what one has dropped, the others find gone.
  bool evict(Time cutoff, std::int64_t max_bytes);

 protected:
  using Id = std::int64_t;
  using Visitor = std::function<void(Id, const LogBatch&)>;

  virtual Id last_id() = 0;
  // The first few with an id in (after, last], in one short read that is over before `visit` is called.
  virtual void read_some(LogKind kind, int format, Time since, Id after, Id last, const Visitor& visit) = 0;
  virtual void replace(Id id, std::string_view body) = 0;
  virtual void purge() = 0;
  virtual std::int64_t bytes_in(std::int64_t stream) = 0;
  // Each returns whether any went. Few go at a time, so that no transaction needs much room of its own.
  virtual bool drop_some_before(Time cutoff) = 0;
  virtual bool drop_oldest_in(std::int64_t stream) = 0;

  static std::int64_t ms_of(Time time) { return time.time_since_epoch().count(); }
  static Time time_of(std::int64_t ms) { return Time(std::chrono::milliseconds(ms)); }

 private:
  void for_each(LogKind kind, Time since, const Visitor& visit);
  std::int64_t bytes_of(LogKind kind);
  bool drop_oldest(LogKind kind);
};

}  // namespace cerca::store
