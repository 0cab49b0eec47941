#include "engine/log_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/secrets.h"
#include "text/failure.h"
#include "threads/scheduling.h"

namespace cerca::engine {
namespace {

using namespace std::chrono_literals;
using store::LogKind;

constexpr auto kWriteInterval = 250ms;
// Larger ones are no cheaper, and hold a core long enough to delay searches.
constexpr std::size_t kBatchBytes = 256 << 10;
constexpr std::size_t kMaxQueuedBatches = 256;

}  // namespace

LogWriter::LogWriter(store::Backend& backend, const OpenOptions& options,
                     std::function<config::Log()> read_settings)
    : backend_(backend),
      options_(options),
      read_settings_(std::move(read_settings)),
      serial_secret_(codec::random_bytes(16)),
      thread_([this] { run(); }) {}

LogWriter::~LogWriter() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
}

std::uint64_t LogWriter::next_serial() {
  const std::uint64_t count = searches_.fetch_add(1, std::memory_order_relaxed);
  return codec::signature(serial_secret_, {reinterpret_cast<const char*>(&count), sizeof count});
}

bool LogWriter::push(LogKind kind, Time time, std::string_view records, std::size_t count) {
  const std::lock_guard lock(mutex_);
  std::deque<Batch>& batches = queue_of(kind).batches;
  if (batches.empty() || batches.back().body.size() + records.size() > kBatchBytes) {
    if (batches.size() >= kMaxQueuedBatches) {
      queue_of(kind).dropped += count;
      return false;
    }
    if (!batches.empty()) changed_.notify_all();
    batches.push_back({time, time});
    if (!spare_bodies_.empty()) {
      batches.back().body = std::move(spare_bodies_.back());
      spare_bodies_.pop_back();
    }
  }
  Batch& batch = batches.back();
  batch.first = std::min(batch.first, time);
  batch.last = std::max(batch.last, time);
  batch.count += count;
  batch.body += records;
  // The buffer has long left the cache, and unlocking waits for these stores.
  for (std::size_t ahead = 0; ahead < std::min(records.size(), 2048UZ); ahead += 64)
    __builtin_prefetch(batch.body.data() + batch.body.size() + ahead, 1);
  return true;
}

void LogWriter::flush() {
  std::unique_lock lock(mutex_);
  const std::uint64_t mine = ++flushes_wanted_;
  changed_.notify_all();
  changed_.wait(lock, [&] { return flushes_done_ >= mine; });
}

void LogWriter::run() {
  threads::yield_to_searches();
  std::unique_lock lock(mutex_);
  for (bool is_last_round = false; !is_last_round;) {
    const auto must_drain = [&] { return stopping_ || flushes_wanted_ > flushes_done_; };
    const std::deque<Batch>& searches = queue_of(LogKind::searches).batches;
    const bool is_woken =
        changed_.wait_for(lock, kWriteInterval, [&] { return must_drain() || searches.size() > 1; });
    // A batch that is still filling is left to fill, unless it is time.
    const std::size_t searches_due = searches.size() - (is_woken && !must_drain() ? 1 : 0);
    const std::size_t events_due = queue_of(LogKind::events).batches.size();
    const std::uint64_t flushes = flushes_wanted_;
    is_last_round = stopping_;
    lock.unlock();
    take(LogKind::searches, searches_due);
    take(LogKind::events, events_due);
    append_held(LogKind::searches);
    append_held(LogKind::events);
    apply_retention();
    lock.lock();
    flushes_done_ = flushes;
    changed_.notify_all();
  }
  give_up_held();
}

void LogWriter::take(LogKind kind, std::size_t batches_due) {
  Queue& from = queue_of(kind);
  for (; batches_due > 0; --batches_due) {
    std::unique_lock lock(mutex_);
    Batch batch = std::move(from.batches.front());
    from.batches.pop_front();
    lock.unlock();
    if (outlet_) outlet_({kind == LogKind::searches, batch.count, batch.body});
    if (!keeps_) continue;
    if (from.held_bytes >= kMaxQueuedBatches * kBatchBytes) {
      from.dropped += batch.count;
    } else {
      from.held_bytes += batch.body.size();
      from.held.push_back(std::move(batch));
    }
  }
}

// What the store refuses waits for it to come back.
void LogWriter::append_held(LogKind kind) {
  try {
    for (Queue& from = queue_of(kind); !from.held.empty(); from.held.pop_front()) {
      Batch& batch = from.held.front();
      append(kind, batch);
      from.held_bytes -= batch.body.size();
      batch.body.clear();
      const std::lock_guard lock(mutex_);
      if (spare_bodies_.size() < 4) spare_bodies_.push_back(std::move(batch.body));
    }
  } catch (...) {
    is_refusing_ = true;
    warn(Error("log_waiting", {{"cause", text::error_of(std::current_exception()).message()}}));
  }
}

void LogWriter::append(LogKind kind, const Batch& batch) {
  if (!log_) {
    settings_ = read_settings_();
    log_ = backend_.connect_log(true);
  }
  if (log_->free_bytes() >= settings_.min_free_disk_bytes)
    return log_->append({kind, batch.first, batch.last, batch.body});
  queue_of(kind).dropped += batch.count;
  is_refusing_ = true;
  warn(Error("log_disk_low"));
}

void LogWriter::give_up_held() {
  const auto count = [&](LogKind kind) {
    return std::ranges::fold_left(queue_of(kind).held, 0UZ,
                                  [](std::size_t sum, const Batch& batch) { return sum + batch.count; });
  };
  if (count(LogKind::searches) + count(LogKind::events) == 0) return;
  warn(Error("log_incomplete", {{"searches", count(LogKind::searches)}, {"events", count(LogKind::events)}}));
}

void LogWriter::apply_retention() {
  const auto now = std::chrono::steady_clock::now();
  if (now < retention_applied_at_ + 1s) return;
  retention_applied_at_ = now;
  try {
    settings_ = read_settings_();
    // Until there is something to append, a backup keeps its log in its one file.
    const auto existing = log_ ? nullptr : backend_.connect_log(false);
    store::Log* log = log_ ? log_.get() : existing.get();
    is_refusing_ = std::ranges::any_of(queues_, &Queue::held_bytes) ||
                   (log != nullptr && log->free_bytes() < settings_.min_free_disk_bytes);
    if (log == nullptr) return;
    if (log->size_bytes() > settings_.max_bytes / 10 * 8) warn(Error("log_nearly_full"));
    if (log->evict(options_.clock() - settings_.retention, settings_.max_bytes)) warn(Error("log_full"));
    size_bytes_ = log->size_bytes();
  } catch (...) {
    is_refusing_ = true;
    warn(Error("log_retention_failed", {{"cause", text::error_of(std::current_exception()).message()}}));
  }
}

void LogWriter::warn(const Error& warning) {
  const auto now = std::chrono::steady_clock::now();
  const auto [warned, is_new] = warned_at_.emplace(warning.what(), now);
  if (!is_new && now < warned->second + 1h) return;
  warned->second = now;
  if (options_.on_trouble) options_.on_trouble(warning);
}

}  // namespace cerca::engine
