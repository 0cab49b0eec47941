#include "server/fair_workers.h"

#include <utility>

#include "threads/scheduling.h"

namespace cerca::server {

FairWorkers::FairWorkers() {
  // More than there are cores, so that a short search need not wait for long ones to end.
  for (unsigned i = 0; i < cores_ + 4; ++i) threads_.emplace_back([this] { run(); });
}

FairWorkers::~FairWorkers() {
  const std::lock_guard lock(mutex_);
  is_stopping_ = true;
  changed_.notify_all();
}

void FairWorkers::post(Client client, std::function<void()> work) {
  const std::lock_guard lock(mutex_);
  Backlog& backlog = backlogs_[client];
  backlog.waiting.push_back(std::move(work));
  add_turn_if_owed(client, backlog);
  changed_.notify_one();
}

void FairWorkers::add_turn_if_owed(Client client, Backlog& backlog) {
  if (backlog.waiting.empty() || backlog.turns >= (client ? std::max(1U, cores_ / 2) : cores_)) return;
  turns_.emplace_back(client, std::move(backlog.waiting.front()));
  backlog.waiting.pop_front();
  ++backlog.turns;
}

void FairWorkers::run() {
  threads::run_in_background();
  for (std::unique_lock lock(mutex_);;) {
    changed_.wait(lock, [&] { return is_stopping_ || !turns_.empty(); });
    if (turns_.empty()) return;
    auto [client, work] = std::move(turns_.front());
    turns_.pop_front();
    lock.unlock();
    std::exchange(work, {})();
    lock.lock();
    Backlog& backlog = backlogs_[client];
    --backlog.turns;
    add_turn_if_owed(client, backlog);
    if (backlog.turns == 0) backlogs_.erase(client);
  }
}

}  // namespace cerca::server
