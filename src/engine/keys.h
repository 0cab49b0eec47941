#pragma once

#include "engine/core.h"
#include "text/names.h"

// Keys for the HTTP interface. Only their hashes are stored; they are random, so a plain hash is enough.
namespace cerca::engine {

std::string_view name_of(Role role);
Role parse_role(std::string_view name);

inline std::string id_of(const KeyRecord& key) { return key.sha256.substr(0, 8); }

// The second is the key itself, which is never seen again.
std::pair<KeyRecord, std::string> create_key(Core& core, Role role, const std::string& name);
std::vector<KeyRecord> list_keys(Core& core);
void revoke_key(Core& core, const std::string& id);
// Still true once the last is revoked, so that doing so opens no server.
bool has_had_keys(Core& core);

// Whether listings are now indexed at the centres of their cells.
bool places_are_coarse(Core& core);

}  // namespace cerca::engine
