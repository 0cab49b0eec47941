#include "server/rate_limiter.h"

#include <arpa/inet.h>

#include "codec/secrets.h"
#include "text/fold.h"
#include "text/hash.h"

namespace cerca::server {
namespace {

// Only the last address is the proxy's own word; a client can put anything before it.
std::uint64_t hash_of_address(const Request& request, std::uint64_t seed) {
  const std::string_view listed =
      text::trim(std::string_view(request.proxied_for).substr(request.proxied_for.rfind(',') + 1));
  const std::string_view address = listed.empty() ? request.peer : listed;
  // A subscriber has a whole /64.
  if (in6_addr ipv6{}; address.contains(':') && !address.contains('.') &&
                       inet_pton(AF_INET6, std::string(address).c_str(), &ipv6) == 1) {
    return text::stable_hash({reinterpret_cast<const char*>(&ipv6), 8}, seed);
  }
  return text::stable_hash(address.starts_with("::") ? address : address.substr(0, address.find(':')), seed);
}

}  // namespace

// Users and addresses have half of the numbers each, so that no address can spend a user's allowance.
RateLimiter::Client RateLimiter::client_of(const Request& request, const Caller& caller) const {
  constexpr Client kHalf = kClients / 2;
  return static_cast<Client>(caller.user_id.empty()
                                 ? hash_of_address(request, caller.key_number ^ seed_) % kHalf
                                 : kHalf + text::stable_hash(caller.user_id, seed_) % kHalf);
}

RateLimiter::RateLimiter(double requests_per_second)
    : seed_(text::stable_hash(codec::random_bytes(8))),
      requests_per_second_(requests_per_second),
      ns_per_request_(requests_per_second == 0 ? 0 : static_cast<std::int64_t>(1e9 / requests_per_second)) {}

void RateLimiter::admit(Client client, const Request& request, std::chrono::steady_clock::time_point now) {
  if (requests_per_second_ == 0) return;
  const std::int64_t burst_ns = std::max<std::int64_t>(2'000'000'000, ns_per_request_);
  const std::int64_t now_ns = std::chrono::nanoseconds(now.time_since_epoch()).count();
  // Each kilobyte counts as another request, or one client could fill the log with a few large ones.
  const auto kilobytes = static_cast<std::int64_t>((request.target.size() + request.body.size()) >> 10);
  std::atomic<std::int64_t>& rested_at_ns = rested_at_ns_[client];
  for (std::int64_t rested = rested_at_ns.load(std::memory_order_relaxed);;) {
    const std::int64_t next = std::max(rested, now_ns) + ns_per_request_;
    if (next - now_ns > burst_ns)
      throw Problem{429, Error("rate_limited", {{"limit", requests_per_second_}})};
    if (rested_at_ns.compare_exchange_weak(rested, next + kilobytes * ns_per_request_,
                                           std::memory_order_relaxed))
      return;
  }
}

// Each millisecond counts as another request.
void RateLimiter::charge(Client client, std::chrono::nanoseconds cpu_time) {
  rested_at_ns_[client].fetch_add(cpu_time / std::chrono::milliseconds(1) * ns_per_request_,
                                  std::memory_order_relaxed);
}

}  // namespace cerca::server
