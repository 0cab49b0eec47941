#pragma once

#include <atomic>
#include <vector>

#include "cerca/keys.h"
#include "server/http.h"

namespace cerca::server {

struct AccessOptions {
  std::vector<Key> keys;                  // From the environment, besides the store's.
  std::vector<std::string> cors_origins;  // "*" is any.
  double searches_per_second = 50;        // For each client address with a search key; 0 is no limit.
  bool is_on_loopback = true;
  bool had_keys_at_start = false;
};

// Decides who a caller is. Refusals are thrown as Problem.
class Access {
 public:
  explicit Access(AccessOptions options) : options_(std::move(options)) {}

  Role identify(const Request& request, const std::vector<Key>& stored) const;
  // For what needs no key: still, a server with no keys answers only this machine.
  void admit_anonymous(const Request& request, const std::vector<Key>& stored) const;
  bool allows_origin(std::string_view origin) const;
  void limit_rate(const Request& request, std::chrono::steady_clock::time_point now);

 private:
  // Once true, always true: revoking the last key must not open a running server.
  bool has_keys(const std::vector<Key>& stored) const;
  Role trust_local_caller(const Request& request) const;

  AccessOptions options_;
  mutable std::atomic<bool> saw_key_ = options_.had_keys_at_start;
  // When each client will have its whole allowance again. Addresses share slots, so memory is fixed.
  std::vector<std::atomic<std::int64_t>> rested_at_ns_ = std::vector<std::atomic<std::int64_t>>(1 << 16);
};

}  // namespace cerca::server
