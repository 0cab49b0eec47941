#include "server/access.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>

#include "server/problem.h"
#include "text/fold.h"
#include "text/hash.h"

namespace cerca::server {
namespace {

bool is_local_host(std::string_view host) {
  const std::string name =
      text::fold(host.substr(0, host.starts_with('[') ? host.find(']') + 1 : host.find(':')));
  return name == "localhost" || name == "[::1]" ||
         (name.starts_with("127.") && name.find_first_not_of("0123456789.") == std::string::npos);
}

// Only the last address is the proxy's own word; a client can put anything before it.
std::uint64_t client_of(const Request& request) {
  const std::string_view listed =
      text::trim(std::string_view(request.proxied_for).substr(request.proxied_for.rfind(',') + 1));
  const std::string_view address = listed.empty() ? request.peer : listed;
  // A subscriber has a whole /64.
  if (in6_addr ipv6{}; address.contains(':') && !address.contains('.') &&
                       inet_pton(AF_INET6, std::string(address).c_str(), &ipv6) == 1) {
    return text::stable_hash({reinterpret_cast<const char*>(&ipv6), 8});
  }
  return text::stable_hash(address.starts_with("::") ? address : address.substr(0, address.find(':')));
}

}  // namespace

bool Access::allows_origin(std::string_view origin) const {
  return std::ranges::contains(options_.cors_origins, origin) ||
         std::ranges::contains(options_.cors_origins, std::string_view("*"));
}

bool Access::has_keys(const std::vector<Key>& stored) const {
  if (!saw_key_ && !stored.empty()) saw_key_ = true;
  return saw_key_;
}

Role Access::trust_local_caller(const Request& request) const {
  const auto refuse = [](std::string_view what) {
    throw Problem{403, Error("keyless_refusal", {{"what", Message(what)}})};
  };
  if (!options_.is_on_loopback || !request.peer_is_loopback) refuse("network_callers");
  if (request.is_forwarded || !request.proxied_for.empty()) refuse("forwarded_requests");
  if (!is_local_host(request.host)) refuse("other_hosts");
  const bool is_foreign = request.origin.empty() ? request.is_cross_site && request.path() != "/"
                                                 : request.origin != "http://" + request.host;
  if (is_foreign) refuse("other_pages");
  // Only its owner can read the store, so the server must not read it out to others.
  if (!request.peer_is_owner()) refuse("other_accounts");
  return Role::admin;
}

void Access::admit_anonymous(const Request& request, const std::vector<Key>& stored) const {
  if (!has_keys(stored)) trust_local_caller(request);
}

Role Access::identify(const Request& request, const std::vector<Key>& stored) const {
  if (!has_keys(stored)) return trust_local_caller(request);
  const std::string_view header = request.authorization;
  if (text::fold(header.substr(0, 7)) != "bearer") throw Problem{401, Error("key_required")};
  // Hashes are compared, so the time that it takes says nothing of a key.
  const std::string hash = hash_key(text::trim(header.substr(6)));
  for (const auto* keys : {&stored, &options_.keys}) {
    const auto key = std::ranges::find(*keys, hash, &Key::sha256);
    if (key == keys->end()) continue;
    if (key->is_waiting) throw Error("key_is_waiting");
    return key->role;
  }
  throw Problem{401, Error("unknown_key")};
}

void Access::limit_rate(const Request& request, std::chrono::steady_clock::time_point now) {
  if (options_.searches_per_second == 0) return;
  const auto cost_ns = static_cast<std::int64_t>(1e9 / options_.searches_per_second);
  const std::int64_t burst_ns = std::max<std::int64_t>(2'000'000'000, cost_ns);
  const std::int64_t now_ns = std::chrono::nanoseconds(now.time_since_epoch()).count();
  std::atomic<std::int64_t>& slot = rested_at_ns_[client_of(request) % rested_at_ns_.size()];
  for (std::int64_t rested = slot.load(std::memory_order_relaxed);;) {
    const std::int64_t next = std::max(rested, now_ns) + cost_ns;
    if (next - now_ns > burst_ns) {
      throw Problem{429, Error("rate_limited", {{"limit", options_.searches_per_second}})};
    }
    // Each kilobyte counts as another request, or one client could fill the log with a few large ones.
    const auto kilobytes = static_cast<std::int64_t>((request.target.size() + request.body.size()) >> 10);
    if (slot.compare_exchange_weak(rested, next + kilobytes * cost_ns, std::memory_order_relaxed)) return;
  }
}

}  // namespace cerca::server
