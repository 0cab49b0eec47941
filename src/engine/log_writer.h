#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "cerca/log.h"
#include "config/config.h"
#include "store/store.h"

namespace cerca::engine {

// A bounded queue in front of the log, and the thread that empties it in batches and enforces retention.
class LogWriter {
 public:
  LogWriter(store::Backend& backend, const OpenOptions& options, std::function<config::Log()> read_settings);
  // Drains the queue.
  ~LogWriter();

  // Never waits for the disk. False, and counted, if the queue is full.
  bool push(store::LogKind kind, Time time, std::string_view records, std::size_t count);
  // Returns when all that was pushed before has been written, or has failed once.
  void flush();

  bool is_on_own_thread() const { return std::this_thread::get_id() == thread_.get_id(); }

  // As `forward_log` says.
  using Outlet = std::function<void(LogBatch)>;
  void forward_to(Outlet outlet, bool also_keeps) {
    const std::lock_guard lock(mutex_);
    outlet_ = std::move(outlet);
    keeps_ = also_keeps;
  }

  // Different for each search of this process, and not to be guessed.
  std::uint64_t next_serial();

  std::uint64_t dropped(store::LogKind kind) const { return queue_of(kind).dropped; }
  std::int64_t size_bytes() const { return size_bytes_; }
  // Whether what is pushed now would be dropped, because the store is out of reach or its disk full.
  bool is_refusing() const { return is_refusing_; }

 private:
  struct Batch {
    Time first;
    Time last;
    std::size_t count = 0;
    std::string body;
  };

  // Each kind has room of its own, so that a flood of searches costs no hire.
  struct Queue {
    std::deque<Batch> batches;
    std::atomic<std::uint64_t> dropped = 0;
    // The thread's own: those that the outlet has had, and the store not yet.
    std::deque<Batch> held;
    std::size_t held_bytes = 0;
  };

  Queue& queue_of(store::LogKind kind) { return queues_[static_cast<std::size_t>(kind) - 1]; }
  const Queue& queue_of(store::LogKind kind) const { return queues_[static_cast<std::size_t>(kind) - 1]; }
  void run();
  void take(store::LogKind kind, std::size_t batches_due);
  void append_held(store::LogKind kind);
  void append(store::LogKind kind, const Batch& batch);
  void apply_retention();
  void give_up_held();
  void warn(const Error& warning);

  store::Backend& backend_;
  const OpenOptions& options_;
  std::function<config::Log()> read_settings_;
  const std::string serial_secret_;
  std::atomic<std::uint64_t> searches_ = 0;
  std::atomic<std::int64_t> size_bytes_ = 0;
  std::atomic<bool> is_refusing_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::array<Queue, 2> queues_;
  std::vector<std::string> spare_bodies_;
  std::uint64_t flushes_wanted_ = 0;
  std::uint64_t flushes_done_ = 0;
  bool stopping_ = false;
  Outlet outlet_;
  bool keeps_ = true;

  // The thread's own.
  std::unique_ptr<store::Log> log_;
  config::Log settings_;
  std::chrono::steady_clock::time_point retention_applied_at_;
  text::Map<std::chrono::steady_clock::time_point> warned_at_;
  std::jthread thread_;
};

}  // namespace cerca::engine
