#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "cerca/provider.h"

namespace cerca::store {

// The numbers are stored.
enum class LogKind { searches = 1, events = 2 };

struct LogBatch {
  LogKind kind;
  Time first;  // The earliest and latest of its records.
  Time last;
  std::string_view body;
};

// Batches in the order they came, under a write lock of their own. An append outlives the process, but
// perhaps not a power cut. One connection, for one thread at a time.
class Log {
 public:
  virtual ~Log() = default;

  virtual void append(const LogBatch& batch) = 0;
  // Those that may hold a record from `since` on.
  virtual void scan(LogKind kind, Time since, const std::function<void(const LogBatch&)>& visit) = 0;
  // Searches first. Replaces each batch for which `edit` gives a body, and leaves no trace of the old one on
  // disk.
  virtual void rewrite(const std::function<std::optional<std::string>(const LogBatch&)>& edit) = 0;

  virtual std::int64_t size_bytes() = 0;
  // What the log could still grow by before its disk is full.
  virtual std::int64_t free_bytes() = 0;
  // Drops the batches that ended before `cutoff`, then the oldest until it fits. Returns whether it took the
  // latter.
  virtual bool evict(Time cutoff, std::int64_t max_bytes) = 0;
};

}  // namespace cerca::store
