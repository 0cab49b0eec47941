#pragma once

#include <atomic>
#include <vector>

#include "server/access.h"

namespace cerca::server {

// Each client has an allowance of requests a second. A large or slow request counts as several.
class RateLimiter {
 public:
  // A token's user, or one address with one search key. Clients share these numbers, so memory is fixed.
  using Client = std::uint32_t;
  Client client_of(const Request& request, const Caller& caller) const;

  // 0 is no limit.
  explicit RateLimiter(double requests_per_second);

  // Throws a Problem if the allowance is spent.
  void admit(Client client, const Request& request, std::chrono::steady_clock::time_point now);
  void charge(Client client, std::chrono::nanoseconds cpu_time);

  // After one request that was too long for a network thread, the client's next are not tried there for a
  // moment. A burst of such tries would hold the thread up.
  void note_long_request(Client client, std::chrono::steady_clock::time_point now) { long_at_[client] = now; }
  bool has_sent_long_request(Client client, std::chrono::steady_clock::time_point now) const {
    return now < long_at_[client].load(std::memory_order_relaxed) + std::chrono::milliseconds(100);
  }

 private:
  static constexpr Client kClients = 1 << 16;

  const std::uint64_t seed_;  // So that nobody can choose an id that shares another's number.
  const double requests_per_second_;
  const std::int64_t ns_per_request_;
  // When each client will have its whole allowance again.
  std::vector<std::atomic<std::int64_t>> rested_at_ns_ = std::vector<std::atomic<std::int64_t>>(kClients);
  std::vector<std::atomic<std::chrono::steady_clock::time_point>> long_at_{kClients};
};

}  // namespace cerca::server
