#include "cerca/keys.h"

#include <fmt/format.h>

#include "codec/secrets.h"
#include "engine/core.h"
#include "text/check.h"
#include "text/names.h"

namespace cerca {
namespace {

using engine::Core;
using engine::Session;
using store::Kind;

constexpr text::Names<int, 3> kRoleNames{"search", "write", "admin"};
constexpr std::string_view kRevokedKey = "revoked_a_key";  // Of Kind::setting.

}  // namespace

std::string_view name_of(Role role) { return kRoleNames[static_cast<int>(role) - 1]; }

Role parse_role(std::string_view name) { return static_cast<Role>(kRoleNames.parse(name, "kind") + 1); }

std::string hash_key(std::string_view secret) { return codec::sha256_hex(secret); }

NewKey create_key(Engine& engine, Role role, const std::string& name) {
  text::check_text("name", name, text::kMaxNameBytes);
  return Core::of(engine).commit([&](Session& session) {
    while (true) {
      std::string secret =
          fmt::format("cerca_{}_{}", name_of(role), codec::to_base64url(codec::random_bytes(24)));
      Key key{hash_key(secret), role, name, session.now};
      if (!session.store.get(Kind::key, key.id()).empty()) continue;
      engine::save(session.store, Kind::key, key.id(), key);
      return NewKey{std::move(key), std::move(secret)};
    }
  });
}

std::vector<Key> list_keys(const Engine& engine) {
  return Core::of(engine).read([](store::Store& store) { return engine::load_all<Key>(store, Kind::key); });
}

void revoke_key(Engine& engine, const std::string& id) {
  Core::of(engine).commit([&](Session& session) {
    if (session.store.get(Kind::key, id).empty())
      throw Error("unknown_key_id", {{"field", "id"}, {"id", id}});
    session.store.put(Kind::key, id, "");
    engine::save(session.store, Kind::setting, kRevokedKey, true);
  });
}

std::shared_ptr<const std::vector<Key>> keys_in_force(const Engine& engine) {
  return Core::of(engine).snapshot()->keys;
}

bool has_had_keys(const Engine& engine) {
  return !list_keys(engine).empty() || Core::of(engine).read([](store::Store& store) {
    return !store.get(Kind::setting, kRevokedKey).empty();
  });
}

bool places_are_coarse(const Engine& engine) {
  Core& core = Core::of(engine);
  engine::State state;
  core.read([&](store::Store& store) { state.refresh(store, {}); });
  return state.index_settings(state.current.config, core.options().untrusted_callers)
      .coarse_resolution.has_value();
}

void set_signing_secret(Engine& engine, const std::string& secret) {
  if (secret.empty()) throw Error("required", {{"field", "secret"}});
  Core::of(engine).commit(
      [&](Session& session) { session.store.put(Kind::setting, engine::kSecretKey, secret); });
}

}  // namespace cerca
