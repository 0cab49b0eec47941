#include "engine/log_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/secrets.h"
#include "engine/erasures.h"
#include "engine/trusted_time.h"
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

LogWriter::LogWriter(store::Backend& backend, const OpenOptions& options, ReadStore read_store)
    : backend_(backend),
      options_(options),
      read_store_(std::move(read_store)),
      serial_secret_(codec::random_bytes(16)),
      leave_out_erased_(leave_out_erased(read_store_)),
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

LogWriter::Queue& LogWriter::queue_of(LogKind kind, store::Worth worth) {
  return *std::ranges::find_if(
      queues_, [&](const Queue& queue) { return queue.kind == kind && queue.worth == worth; });
}

std::uint64_t LogWriter::dropped(LogKind kind) const {
  std::uint64_t count = 0;
  for (const Queue& queue : queues_) count += queue.kind == kind ? queue.dropped.load() : 0;
  return count;
}

// One that is full, or that someone waits for.
bool LogWriter::has_urgent_batch() const {
  return std::ranges::any_of(queues_, [](const Queue& queue) {
    return queue.batches.size() > 1 || (!queue.batches.empty() && !queue.batches.back().waiting.empty());
  });
}

bool LogWriter::push(LogKind kind, store::Worth worth, Time time, std::string_view records, std::size_t count,
                     Engine::RecordCallback on_disk) {
  Queue& queue = queue_of(kind, worth);
  const std::lock_guard lock(mutex_);
  std::deque<Batch>& batches = queue.batches;
  if (batches.empty() || batches.back().body.size() + records.size() > kBatchBytes) {
    if (batches.size() >= kMaxQueuedBatches) {
      queue.dropped += count;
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
  if (on_disk) {
    batch.waiting.push_back(std::move(on_disk));
    changed_.notify_all();
  }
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
  auto write_all_at = std::chrono::steady_clock::now() + kWriteInterval;
  for (bool is_last_round = false; !is_last_round;) {
    const auto must_drain = [&] { return stopping_ || flushes_wanted_ > flushes_done_; };
    changed_.wait_until(lock, write_all_at, [&] { return must_drain() || has_urgent_batch(); });
    const auto now = std::chrono::steady_clock::now();
    const bool writes_all = must_drain() || now >= write_all_at;
    if (writes_all) write_all_at = now + kWriteInterval;
    // A batch that is still filling is left to fill, unless it is time.
    std::array<std::size_t, std::tuple_size_v<decltype(queues_)>> due{};
    for (std::size_t i = 0; i < due.size(); ++i) {
      const std::deque<Batch>& batches = queues_[i].batches;
      if (!batches.empty()) due[i] = batches.size() - (writes_all || !batches.back().waiting.empty() ? 0 : 1);
    }
    const std::uint64_t flushes = flushes_wanted_;
    is_last_round = stopping_;
    lock.unlock();
    for (std::size_t i = 0; i < due.size(); ++i) take(queues_[i], due[i]);
    for (Queue& queue : queues_) append_held(queue);
    apply_retention();
    lock.lock();
    flushes_done_ = flushes;
    changed_.notify_all();
  }
  give_up_held();
}

void LogWriter::take(Queue& from, std::size_t batches_due) {
  for (; batches_due > 0; --batches_due) {
    std::unique_lock lock(mutex_);
    Batch batch = std::move(from.batches.front());
    from.batches.pop_front();
    lock.unlock();
    if (outlet_) forward(from.kind, batch);
    if (!keeps_) continue;
    if (from.held_bytes >= kMaxQueuedBatches * kBatchBytes) {
      from.dropped += batch.count;
      batch.acknowledge(std::unexpected(Error("log_queue_full")));
    } else {
      from.held_bytes += batch.body.size();
      from.held.push_back(std::move(batch));
    }
  }
}

void LogWriter::forward(LogKind kind, Batch& batch) {
  LogBatch forwarded{kind == LogKind::searches, batch.count, batch.body};
  if (!keeps_ && !batch.waiting.empty()) {
    forwarded.on_kept = [waiting = std::move(batch.waiting)](const std::expected<void, Error>& outcome) {
      for (const Engine::RecordCallback& done : waiting) done(outcome);
    };
  }
  outlet_(std::move(forwarded));
}

// What the store refuses waits for it to come back.
void LogWriter::append_held(Queue& from) {
  try {
    for (; !from.held.empty(); from.held.pop_front()) {
      Batch& batch = from.held.front();
      append(from, batch);
      from.held_bytes -= batch.body.size();
      batch.body.clear();
      const std::lock_guard lock(mutex_);
      if (spare_bodies_.size() < 4) spare_bodies_.push_back(std::move(batch.body));
    }
  } catch (...) {
    is_refusing_ = true;
    for (Batch& batch : from.held) batch.acknowledge(std::unexpected(Error("log_unavailable")));
    warn(Error("log_waiting", {{"cause", text::error_of(std::current_exception()).message()}}));
  }
}

void LogWriter::append(Queue& from, Batch& batch) {
  if (!log_) {
    read_settings();
    log_ = backend_.connect_log(true);
  }
  const bool is_disk_low = log_->free_bytes() < settings().min_free_disk_bytes;
  if (is_disk_low) warn(Error("log_disk_low"));
  if (is_disk_low && !log_->make_room(std::ssize(batch.body), from.worth)) {
    from.dropped += batch.count;
    return batch.acknowledge(std::unexpected(Error("log_unavailable")));
  }
  using enum store::Log::Durability;
  log_->append({from.kind, batch.first, batch.last, batch.body, kStoreFormat, from.worth},
               batch.waiting.empty() ? crash : power_cut, leave_out_erased_);
  batch.acknowledge({});
}

void LogWriter::read_settings() {
  read_store_([&](store::Store& store) {
    config_.refresh(store);
    trusted_now_ = trusted_time(store, options_.clock());
  });
}

void LogWriter::give_up_held() {
  const auto count = [&](LogKind kind) {
    std::size_t sum = 0;
    for (const Queue& queue : queues_) {
      for (const Batch& batch : queue.held) sum += queue.kind == kind ? batch.count : 0;
    }
    return sum;
  };
  if (count(LogKind::searches) + count(LogKind::events) == 0) return;
  warn(Error("log_incomplete", {{"searches", count(LogKind::searches)}, {"events", count(LogKind::events)}}));
}

void LogWriter::apply_retention() {
  const auto now = std::chrono::steady_clock::now();
  if (now < retention_applied_at_ + 1s) return;
  retention_applied_at_ = now;
  try {
    read_settings();
    // Until there is something to append, a backup keeps its log in its one file.
    const auto existing = log_ ? nullptr : backend_.connect_log(false);
    store::Log* log = log_ ? log_.get() : existing.get();
    is_refusing_ =
        std::ranges::any_of(queues_, &Queue::held_bytes) ||
        (log != nullptr && log->free_bytes() < settings().min_free_disk_bytes && !log->can_make_room());
    if (log == nullptr) return;
    if (log->size_bytes() > settings().max_bytes / 10 * 8) warn(Error("log_nearly_full"));
    if (log->evict(trusted_now_ - settings().retention, settings().max_bytes)) warn(Error("log_full"));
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
