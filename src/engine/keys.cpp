#include "engine/keys.h"

#include <fmt/format.h>

#include "codec/secrets.h"
#include "text/check.h"

namespace cerca::engine {
namespace {

constexpr text::Names<int, 3> kRoleNames{"search", "write", "admin"};
constexpr std::string_view kRevokedKey = "revoked_a_key";  // Of Kind::setting.

}  // namespace

std::string_view name_of(Role role) { return kRoleNames[static_cast<int>(role) - 1]; }

Role parse_role(std::string_view name) { return static_cast<Role>(kRoleNames.parse(name, "kind") + 1); }

std::pair<KeyRecord, std::string> create_key(Core& core, Role role, const std::string& name) {
  text::check_text("name", name, text::kMaxNameBytes);
  return core.commit([&](Session& session) {
    while (true) {
      std::string key =
          fmt::format("cerca_{}_{}", name_of(role), codec::to_base64url(codec::random_bytes(24)));
      KeyRecord record{codec::sha256_hex(key), role, name, session.now};
      if (!session.store.get(store::Kind::key, id_of(record)).empty()) continue;
      save(session.store, store::Kind::key, id_of(record), record);
      return std::pair(std::move(record), std::move(key));
    }
  });
}

std::vector<KeyRecord> list_keys(Core& core) {
  return core.read([](store::Store& store) { return load_all<KeyRecord>(store, store::Kind::key); });
}

void revoke_key(Core& core, const std::string& id) {
  core.commit([&](Session& session) {
    if (session.store.get(store::Kind::key, id).empty()) {
      throw Error("unknown_key_id", {{"field", "id"}, {"id", id}});
    }
    session.store.put(store::Kind::key, id, "");
    save(session.store, store::Kind::setting, kRevokedKey, true);
  });
}

bool has_had_keys(Core& core) {
  return !list_keys(core).empty() ||
         core.read([](store::Store& store) { return !store.get(store::Kind::setting, kRevokedKey).empty(); });
}

bool places_are_coarse(Core& core) {
  State state;
  core.read([&](store::Store& store) { state.refresh(store, {}); });
  return state.index_settings(*state.current.config, core.options().untrusted_callers)
      .coarse_resolution.has_value();
}

}  // namespace cerca::engine
