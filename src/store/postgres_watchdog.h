#pragma once

#include <atomic>
#include <chrono>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

namespace cerca::store::postgres {

// A frozen database still acknowledges packets, so no time-out of TCP's ends a wait for it, and a slow
// statement looks the same. So when one takes long, this asks on a new connection whether the database
// answers at all. If not, it cuts the links that wait, and has others fail at once until it answers again.
class Watchdog {
  struct Waiter {
    std::chrono::steady_clock::time_point since;
    int socket;
  };

 public:
  // All of a process's connections to one URL share it.
  static std::shared_ptr<Watchdog> of(const std::string& url);
  explicit Watchdog(std::string url);

  bool is_database_silent() const { return is_database_silent_; }

  // For as long as a connection waits for the database. One that is still connecting has no socket.
  class Wait {
   public:
    explicit Wait(Watchdog& watchdog, int socket = -1);
    Wait(const Wait&) = delete;
    ~Wait();

   private:
    Watchdog& watchdog_;
    std::list<Waiter>::iterator waiter_;
  };

 private:
  void run(const std::stop_token& stop);
  bool has_long_wait();
  bool answers() const;

  const std::string url_;
  std::atomic<bool> is_database_silent_ = false;
  std::mutex mutex_;
  std::list<Waiter> waiters_;  // Oldest first.
  std::jthread thread_;
};

}  // namespace cerca::store::postgres
