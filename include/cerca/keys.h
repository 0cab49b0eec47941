#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cerca/engine.h"

// Keys for the HTTP interface. Only their hashes are stored; they are random, so a plain hash is enough.
namespace cerca {

// A higher role may do all that a lower one may. The numbers are stored.
enum class Role { search = 1, write = 2, admin = 3 };
std::string_view name_of(Role role);
Role parse_role(std::string_view name);

struct Key {
  std::string sha256;
  Role role = Role::search;
  std::string name;
  Time created_at;
  // Only from `keys_in_force`. The key is new, and must not be honoured until the index hides exact places.
  bool is_waiting = false;

  std::string id() const { return sha256.substr(0, 8); }
};

// What Key::sha256 is of the key that a caller sends.
std::string hash_key(std::string_view secret);

struct NewKey {
  Key key;
  std::string secret;  // It is never seen again.
};
NewKey create_key(Engine& engine, Role role, const std::string& name);
std::vector<Key> list_keys(const Engine& engine);
void revoke_key(Engine& engine, const std::string& id);

// From memory, and so quick enough for each request. It follows other processes within a second.
std::shared_ptr<const std::vector<Key>> keys_in_force(const Engine& engine);

// Still true once the last is revoked, so that doing so opens no server.
bool has_had_keys(const Engine& engine);

// Whether the keys and privacy.places have listings indexed at the centres of their cells.
bool places_are_coarse(const Engine& engine);

// Each store makes its own secret, to sign cursors with. Separate stores that are given the same one take
// each other's cursors. Set it before any user is erased: erasures are recorded under it too.
void set_signing_secret(Engine& engine, const std::string& secret);

}  // namespace cerca
