#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "cerca/engine.h"
#include "engine/demand.h"
#include "engine/follower.h"
#include "engine/log_writer.h"
#include "engine/record_keeper.h"
#include "engine/session.h"

namespace cerca::engine {

struct Job {
  // If it shares a commit, it must refuse before its first put: other jobs' puts are kept.
  std::function<void(Session&)> apply;
  std::function<void(const std::exception_ptr&)> done;
  // Has a transaction to itself, and is done only when searches see it whole, even if that takes a new index.
  bool alone = false;
  std::exception_ptr failure;
};

// The machinery behind Engine. One thread commits queued jobs in batches, follows the change feed, publishes
// a snapshot and only then acknowledges.
class Core {
 public:
  Core(std::unique_ptr<store::Backend> backend, OpenOptions options);
  // Finishes the jobs that are queued.
  ~Core();

  // An Engine is a handle to a Core. Only this folder can get from one to the other.
  static Core& of(const Engine& engine) { return *engine.core_; }
  static Engine open(std::unique_ptr<store::Backend> backend, OpenOptions options);

  bool is_new() const { return is_new_; }

  Time now() const { return options_.clock(); }
  const OpenOptions& options() const { return options_; }
  store::Backend& backend() { return *backend_; }
  // The first call starts its thread.
  LogWriter& log();
  // So that a reader in this process sees all that was queued.
  void flush_log();

  // The first call starts its thread, and so does that of `log`.
  RecordKeeper& record_keeper();

  Demand& demand() { return demand_; }

  std::atomic<std::uint64_t> model_failures = 0;

  // The first call builds the index.
  SnapshotPtr snapshot();

  // Runs `action(store)` on one moment of the store, in the caller's thread.
  template <class Action>
  auto read(Action&& action) {
    const Lease lease = lease_connection();
    const store::Transaction reading(*lease, store::Access::read);
    return std::forward<Action>(action)(*lease);
  }

  ReadStore reader() {
    return [this](const auto& action) { read(action); };
  }

  void submit(Job job);

  // Runs `action(session)` as a job alone, and waits until it is durable and visible.
  template <class Action>
  auto commit(Action&& action) {
    if constexpr (using Result = std::invoke_result_t<Action, Session&>; std::is_void_v<Result>) {
      run_and_wait({.apply = std::ref(action), .alone = true});
    } else {
      std::optional<Result> result;
      run_and_wait({.apply = [&](Session& session) { result = action(session); }, .alone = true});
      return *std::move(result);
    }
  }

  void run_and_wait(Job job);
  void finish_queued_jobs() noexcept;

 private:
  using Lease = std::unique_ptr<store::Store, std::function<void(store::Store*)>>;

  bool is_on_writer_thread() const { return std::this_thread::get_id() == writer_.get_id(); }
  Lease lease_connection();
  void wake();
  void run();
  std::optional<std::vector<Job>> next_batch();
  void commit_batch(std::vector<Job>& batch);
  // Past the queue: for the writer thread, or before it starts.
  void commit_here(void (*change)(Session&));
  void follow_clock();
  void follow_and_acknowledge(std::vector<Job> batch);

  const std::unique_ptr<store::Backend> backend_;
  OpenOptions options_;
  bool is_new_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> queue_;
  bool woken_ = false;
  bool stopping_ = false;
  std::vector<std::unique_ptr<store::Store>> idle_connections_;
  std::atomic<bool> following_ = false;

  // The writer thread's own.
  std::unique_ptr<store::Store> connection_;
  VersionedConfig config_;
  Time clock_followed_at_ = Time::min();
  bool is_cut_off_ = false;
  std::vector<Job> unacknowledged_;  // Committed, but not yet seen by searches.
  Follower follower_;
  std::jthread writer_;

  std::once_flag log_started_;
  std::atomic<bool> has_log_ = false;
  std::optional<LogWriter> log_;
  std::once_flag keeper_started_;
  std::atomic<bool> has_keeper_ = false;
  std::optional<RecordKeeper> keeper_;
  Demand demand_;
};

}  // namespace cerca::engine
