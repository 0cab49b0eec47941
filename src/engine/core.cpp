#include "engine/core.h"

#include <semaphore>
#include <utility>

#include "codec/secrets.h"
#include "engine/erasures.h"
#include "engine/priors.h"
#include "engine/trusted_time.h"
#include "text/failure.h"
#include "threads/scheduling.h"

namespace cerca::engine {
namespace {

using namespace std::chrono_literals;

constexpr auto kPollInterval = 50ms;
constexpr std::size_t kMaxBatch = 512;
constexpr std::size_t kMaxQueued = 20'000;

void set_up_new_store(Session& session) {
  if (!session.store.get(store::Kind::setting, kSecretKey).empty()) return;
  session.store.put(store::Kind::setting, kSecretKey, codec::random_bytes(16));
  save(session.store, store::Kind::setting, kPriorsKey, PriorsRecord{.stepped_at = session.now});
}

void fail_all(std::vector<Job>& jobs) {
  for (Job& job : jobs) job.failure = std::current_exception();
}

}  // namespace

Core::Core(std::unique_ptr<store::Backend> backend, OpenOptions options)
    : backend_(std::move(backend)),
      options_(std::move(options)),
      connection_(backend_->connect()),
      follower_(*backend_, options_, [this] { wake(); }) {
  if (!options_.clock) options_.clock = text::now;
  is_new_ = read([](store::Store& store) { return store.get(store::Kind::setting, kSecretKey).empty(); });
  if (is_new_) commit_here(set_up_new_store);
  writer_ = std::jthread([this] { run(); });
}

Engine Core::open(std::unique_ptr<store::Backend> backend, OpenOptions options) {
  // A callback may drop the last Engine, and a thread cannot wait for its own end.
  const auto destroy = [](const Core* last) {
    if (last->is_on_writer_thread() || (last->has_log_ && last->log_->is_on_own_thread()) ||
        (last->has_keeper_ && last->keeper_->is_on_own_thread())) {
      std::thread([last] { delete last; }).detach();
    } else {
      delete last;
    }
  };
  const std::shared_ptr<Core> core(new Core(std::move(backend), std::move(options)), destroy);
  if (core->options().load_index) core->snapshot();
  // The log's thread also applies retention, which a server owes even while nobody searches.
  if (core->options().maintain) core->log();
  return Engine(core);
}

Core::~Core() {
  log_.reset();
  // A server does not linger, since it or a replica will take up what is left.
  if (keeper_) keeper_->stop(!options_.maintain);
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  changed_.notify_one();
}

SnapshotPtr Core::snapshot() {
  if (SnapshotPtr current = follower_.snapshot()) return current;
  following_ = true;
  run_and_wait({.alone = true});
  return follower_.snapshot();
}

LogWriter& Core::log() {
  std::call_once(log_started_, [this] {
    log_.emplace(*backend_, options_, reader());
    has_log_ = true;
    record_keeper();
  });
  return *log_;
}

RecordKeeper& Core::record_keeper() {
  std::call_once(keeper_started_, [this] {
    keeper_.emplace(*this);
    has_keeper_ = true;
  });
  return *keeper_;
}

void Core::flush_log() {
  if (has_log_ && !log_->is_on_own_thread()) log_->flush();
}

void Core::submit(Job job) {
  std::unique_lock lock(mutex_);
  if (queue_.size() >= kMaxQueued) {
    lock.unlock();
    return job.done(std::make_exception_ptr(Error("write_queue_full")));
  }
  queue_.push_back(std::move(job));
  changed_.notify_one();
}

void Core::run_and_wait(Job job) {
  if (is_on_writer_thread()) throw Error("called_from_engine");
  const auto finished = std::make_shared<std::promise<std::exception_ptr>>();
  auto result = finished->get_future();
  job.done = [finished](const std::exception_ptr& failure) { finished->set_value(failure); };
  submit(std::move(job));
  if (const std::exception_ptr failure = result.get()) std::rethrow_exception(failure);
}

void Core::finish_queued_jobs() noexcept {
  if (is_on_writer_thread()) return;
  std::binary_semaphore finished(0);
  std::unique_lock lock(mutex_);
  queue_.push_back({.done = [&](const std::exception_ptr&) { finished.release(); }, .alone = true});
  changed_.notify_one();
  lock.unlock();
  finished.acquire();
  flush_log();
}

Core::Lease Core::lease_connection() {
  const auto give_back = [this](store::Store* connection) {
    const std::lock_guard lock(mutex_);
    idle_connections_.emplace_back(connection);
  };
  std::unique_lock lock(mutex_);
  if (idle_connections_.empty()) {
    lock.unlock();
    return {backend_->connect().release(), give_back};
  }
  Lease lease(idle_connections_.back().release(), give_back);
  idle_connections_.pop_back();
  return lease;
}

void Core::wake() {
  const std::lock_guard lock(mutex_);
  woken_ = true;
  changed_.notify_one();
}

void Core::run() {
  threads::yield_to_searches();
  std::jthread watcher;
  while (auto batch = next_batch()) {
    if (following_ && !watcher.joinable()) watcher = backend_->watch([this] { wake(); });
    const bool writes = !batch->empty() && batch->front().apply;
    if (writes || options_.maintain || has_log_) follow_clock();
    if (writes) commit_batch(*batch);
    follow_and_acknowledge(*std::move(batch));
  }
}

// Empty when it is only time to look at the feed; nothing when it is time to stop.
std::optional<std::vector<Job>> Core::next_batch() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, kPollInterval,
                    [&] { return !queue_.empty() || woken_ || (stopping_ && unacknowledged_.empty()); });
  woken_ = false;
  if (stopping_ && queue_.empty() && unacknowledged_.empty()) return std::nullopt;
  std::vector<Job> batch;
  while (!queue_.empty() && batch.size() < kMaxBatch &&
         (batch.empty() || !(batch[0].alone || queue_[0].alone))) {
    batch.push_back(std::move(queue_.front()));
    queue_.pop_front();
  }
  return batch;
}

void Core::commit_batch(std::vector<Job>& batch) {
  try {
    store::Transaction transaction(*connection_, store::Access::write);
    config_.refresh(*connection_);
    Session session{*connection_, *config_.config, config_.version, now()};
    for (Job& job : batch) {
      try {
        job.apply(session);
      } catch (const Error& error) {
        if (job.alone || error.kind() == Error::Kind::unavailable) throw;
        job.failure = std::current_exception();
      }
    }
    if (!session.roll_back) transaction.commit();
  } catch (...) {
    fail_all(batch);
  }
}

void Core::commit_here(void (*change)(Session&)) {
  std::vector<Job> batch{{.apply = change, .alone = true}};
  commit_batch(batch);
  if (batch[0].failure) std::rethrow_exception(batch[0].failure);
}

// Moves the priors, and the time that the log ages by.
void Core::follow_clock() {
  // Periods end at midnight, so one look a minute misses none.
  const Time minute = floor<std::chrono::minutes>(now());
  if (std::exchange(clock_followed_at_, minute) == minute) return;
  try {
    {
      const store::Transaction reading(*connection_, store::Access::read);
      config_.refresh(*connection_);
      if (!are_priors_due(*connection_, *config_.config, now()) && !is_trusted_time_due(*connection_, now()))
        return;
    }
    commit_here([](Session& session) {
      advance_trusted_time(session);
      if (!has_clock_leapt_back(session.store, session.now)) redate_future_erasures(session);
      step_priors(session);
    });
  } catch (const Error& error) {
    if (options_.on_trouble) options_.on_trouble(error);
  }
}

void Core::follow_and_acknowledge(std::vector<Job> batch) {
  using enum Follower::Progress;
  std::ranges::move(batch, std::back_inserter(unacknowledged_));
  Follower::Progress progress = current;
  try {
    if (following_) progress = follower_.catch_up(*connection_);
    is_cut_off_ = false;
  } catch (...) {
    // They may be on disk, but the next search would not see them. Sending them again is safe.
    fail_all(unacknowledged_);
    if (!std::exchange(is_cut_off_, true) && options_.on_trouble)
      options_.on_trouble(text::error_of(std::current_exception()));
  }
  for (Job& job : std::exchange(unacknowledged_, {})) {
    const bool is_visible = progress == current || (progress == settings_lag && !job.alone);
    is_visible || job.failure ? job.done(job.failure) : unacknowledged_.push_back(std::move(job));
  }
}

}  // namespace cerca::engine
