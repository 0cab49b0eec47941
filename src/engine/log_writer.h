#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "cerca/log.h"
#include "config/config.h"
#include "engine/reads.h"
#include "store/store.h"

namespace cerca::engine {

inline store::Worth worth_of(const Impression& search) {
  return search.is_vouched ? store::Worth::usual : store::Worth::unvouched;
}

inline store::Worth worth_of(const Event& event) {
  if (!event.is_vouched) return store::Worth::unvouched;
  return event.type == Event::Type::hire ? store::Worth::hire : store::Worth::usual;
}

// A bounded queue in front of the log, and the thread that empties it in batches and enforces retention.
class LogWriter {
 public:
  LogWriter(store::Backend& backend, const OpenOptions& options, ReadStore read_store);
  // Drains the queue.
  ~LogWriter();

  // Never waits for the disk. False, and counted, if the queue is full.
  // With `on_disk`, the records are written at once, with all else that waits, and synced.
  bool push(store::LogKind kind, store::Worth worth, Time time, std::string_view records, std::size_t count,
            Engine::RecordCallback on_disk = {});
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

  std::uint64_t dropped(store::LogKind kind) const;
  std::int64_t size_bytes() const { return size_bytes_; }
  // Whether what is pushed now would be dropped, because the store is out of reach or its disk full.
  bool is_refusing() const { return is_refusing_; }

 private:
  struct Batch {
    Time first;
    Time last;
    std::size_t count = 0;
    std::string body;
    std::vector<Engine::RecordCallback> waiting;

    void acknowledge(const std::expected<void, Error>& outcome) {
      for (const Engine::RecordCallback& done : std::exchange(waiting, {})) done(outcome);
    }
  };

  // Each has room of its own, so that no flood costs what is worth more.
  struct Queue {
    store::LogKind kind;
    store::Worth worth;
    std::deque<Batch> batches;
    std::atomic<std::uint64_t> dropped = 0;
    // The thread's own: those that the outlet has had, and the store not yet.
    std::deque<Batch> held;
    std::size_t held_bytes = 0;
  };

  Queue& queue_of(store::LogKind kind, store::Worth worth);
  bool has_urgent_batch() const;

  void run();
  void take(Queue& from, std::size_t batches_due);
  void forward(store::LogKind kind, Batch& batch);
  void append_held(Queue& from);
  void append(Queue& from, Batch& batch);
  void read_settings();
  const config::Log& settings() const { return config_.config->log; }
  void apply_retention();
  void give_up_held();
  void warn(const Error& warning);

  store::Backend& backend_;
  const OpenOptions& options_;
  ReadStore read_store_;
  const std::string serial_secret_;
  std::atomic<std::uint64_t> searches_ = 0;
  std::atomic<std::int64_t> size_bytes_ = 0;
  std::atomic<bool> is_refusing_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  // In the order in which they are written: someone may be waiting for events.
  std::array<Queue, 5> queues_{{{store::LogKind::events, store::Worth::hire},
                                {store::LogKind::events, store::Worth::usual},
                                {store::LogKind::events, store::Worth::unvouched},
                                {store::LogKind::searches, store::Worth::usual},
                                {store::LogKind::searches, store::Worth::unvouched}}};
  std::vector<std::string> spare_bodies_;
  std::uint64_t flushes_wanted_ = 0;
  std::uint64_t flushes_done_ = 0;
  bool stopping_ = false;
  Outlet outlet_;
  bool keeps_ = true;

  // The thread's own.
  std::unique_ptr<store::Log> log_;
  VersionedConfig config_;
  Time trusted_now_;
  const store::Log::Edit leave_out_erased_;
  std::chrono::steady_clock::time_point retention_applied_at_;
  text::Map<std::chrono::steady_clock::time_point> warned_at_;
  std::jthread thread_;
};

}  // namespace cerca::engine
