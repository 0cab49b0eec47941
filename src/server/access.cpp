#include "server/access.h"

#include <algorithm>

#include "cerca/tokens.h"
#include "codec/secrets.h"
#include "server/problem.h"
#include "text/fold.h"
#include "text/hash.h"
#include "text/time.h"

namespace cerca::server {
namespace {

bool is_local_host(std::string_view host) {
  const std::string name =
      text::fold(host.substr(0, host.starts_with('[') ? host.find(']') + 1 : host.find(':')));
  return name == "localhost" || name == "[::1]" ||
         (name.starts_with("127.") && name.find_first_not_of("0123456789.") == std::string::npos);
}

// Empty if there is none.
std::string_view credential_of(const Request& request) {
  const std::string_view header = request.authorization;
  return text::fold(header.substr(0, 7)) == "bearer" ? text::trim(header.substr(6)) : "";
}

}  // namespace

Access::Access(AccessOptions options)
    : options_(std::move(options)), local_key_{hash_key(codec::random_bytes(24)), Role::write} {}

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

const Key* Access::find_key(const std::vector<Key>& stored,
                            const std::function<bool(const Key&)>& is_it) const {
  for (const auto* keys : {&stored, &options_.keys}) {
    if (const auto key = std::ranges::find_if(*keys, is_it); key != keys->end()) return &*key;
  }
  return nullptr;
}

const Key& Access::key_of(std::string_view credential, const std::vector<Key>& stored) const {
  if (credential.empty()) throw Problem{401, Error("key_required")};
  // Hashes are compared, so the time that it takes says nothing of a key.
  const std::string hash = hash_key(credential);
  const Key* key = find_key(stored, [&](const Key& each) { return each.sha256 == hash; });
  if (key == nullptr) throw Problem{401, Error("unknown_key")};
  if (key->is_waiting) throw Error("key_is_waiting");
  return *key;
}

// Places are hidden because of the keys below admin, and a token's holder is no more trusted than theirs.
void Access::require_hidden_places(const Key& maker, const std::vector<Key>& stored) const {
  if (maker.is_waiting) throw Error("key_is_waiting");
  const auto hides_places = [](const Key& key) { return key.role != Role::admin && !key.is_waiting; };
  if (maker.role == Role::admin && find_key(stored, hides_places) == nullptr)
    throw Problem{403, Error("token_needs_write_key")};
}

Caller Access::token_holder(std::string_view token, const std::vector<Key>& stored) const {
  const auto key_with_id = [&](std::string_view id) {
    if (!has_keys(stored)) return &local_key_;
    return find_key(stored, [&](const Key& key) { return key.sha256.starts_with(id); });
  };
  TokenHolder holder{};
  try {
    holder = check_token(token, text::now(), std::cref(key_with_id));
  } catch (const Error& error) {
    throw Problem{401, error};
  }
  require_hidden_places(*holder.maker, stored);
  return {Role::search, std::move(holder.user_id)};
}

Caller Access::identify(const Request& request, const std::vector<Key>& stored) const {
  const std::string_view credential = credential_of(request);
  if (is_token(credential)) {
    admit_anonymous(request, stored);
    return token_holder(credential, stored);
  }
  if (!has_keys(stored)) return {trust_local_caller(request)};
  const Key& key = key_of(credential, stored);
  return {.role = key.role, .key_number = text::stable_hash(std::string_view(key.sha256).substr(0, 8))};
}

const Key& Access::token_maker(const Request& request, const std::vector<Key>& stored) const {
  if (!has_keys(stored)) return local_key_;
  const Key& maker = key_of(credential_of(request), stored);
  require_hidden_places(maker, stored);
  return maker;
}

}  // namespace cerca::server
