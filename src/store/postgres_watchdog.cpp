#include "store/postgres_watchdog.h"

#include <fcntl.h>
#include <libpq-fe.h>
#include <sys/socket.h>
#include <unistd.h>

#include <map>

#include "threads/scheduling.h"

namespace cerca::store::postgres {

using namespace std::chrono_literals;

std::shared_ptr<Watchdog> Watchdog::of(const std::string& url) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<Watchdog>> by_url;
  const std::lock_guard lock(mutex);
  std::erase_if(by_url, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<Watchdog> watchdog = by_url[url].lock();
  if (!watchdog) by_url[url] = watchdog = std::make_shared<Watchdog>(url);
  return watchdog;
}

Watchdog::Watchdog(std::string url)
    : url_(std::move(url)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

// With a descriptor of its own, since libpq may close its one, and another file then take the number.
Watchdog::Wait::Wait(Watchdog& watchdog, int socket) : watchdog_(watchdog) {
  const std::lock_guard lock(watchdog.mutex_);
  waiter_ = watchdog.waiters_.insert(watchdog.waiters_.end(),
                                     {std::chrono::steady_clock::now(), fcntl(socket, F_DUPFD_CLOEXEC, 0)});
}

Watchdog::Wait::~Wait() {
  const std::lock_guard lock(watchdog_.mutex_);
  if (waiter_->socket >= 0) ::close(waiter_->socket);
  watchdog_.waiters_.erase(waiter_);
}

bool Watchdog::has_long_wait() {
  const std::lock_guard lock(mutex_);
  return !waiters_.empty() && waiters_.front().since + 1s < std::chrono::steady_clock::now();
}

// A refusal, as of one connection too many, is an answer.
bool Watchdog::answers() const {
  const char* const keywords[] = {"connect_timeout", "dbname", nullptr};  // The URL may set a longer one.
  const char* const values[] = {"3", url_.c_str(), nullptr};
  return PQpingParams(keywords, values, 1) != PQPING_NO_RESPONSE;
}

void Watchdog::run(const std::stop_token& stop) {
  while (threads::sleep_for(500ms, stop)) {
    if (!is_database_silent_ && !has_long_wait()) continue;
    is_database_silent_ = !answers();
    if (!is_database_silent_) continue;
    const std::lock_guard lock(mutex_);
    for (const Waiter& waiter : waiters_) shutdown(waiter.socket, SHUT_RDWR);
  }
}

}  // namespace cerca::store::postgres
