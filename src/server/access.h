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

struct Caller {
  Role role = Role::search;
  std::string user_id;           // If it came with a token.
  std::uint64_t key_number = 0;  // Otherwise, tells its key from others.
};

// Decides who a caller is. Refusals are thrown as Problem.
class Access {
 public:
  explicit Access(AccessOptions options);

  Caller identify(const Request& request, const std::vector<Key>& stored) const;
  // The key that a caller who is to make a token came with.
  const Key& token_maker(const Request& request, const std::vector<Key>& stored) const;
  // For what needs no key: still, a server with no keys answers only this machine.
  void admit_anonymous(const Request& request, const std::vector<Key>& stored) const;
  bool allows_origin(std::string_view origin) const;

 private:
  // Once true, always true: revoking the last key must not open a running server.
  bool has_keys(const std::vector<Key>& stored) const;
  Role trust_local_caller(const Request& request) const;
  const Key* find_key(const std::vector<Key>& stored, const std::function<bool(const Key&)>& is_it) const;
  const Key& key_of(std::string_view credential, const std::vector<Key>& stored) const;
  Caller token_holder(std::string_view token, const std::vector<Key>& stored) const;
  void require_hidden_places(const Key& maker, const std::vector<Key>& stored) const;

  AccessOptions options_;
  Key local_key_;  // Signs tokens while there are no keys. They end with the process.
  mutable std::atomic<bool> saw_key_ = options_.had_keys_at_start;
};

}  // namespace cerca::server
