#include <fmt/format.h>

#include "engine/state.h"
#include "engine/writes.h"

namespace cerca::engine {

ConfigVersion configure(Session& session, const ConfigChange& change) {
  if (change.if_version && *change.if_version != session.config_version) {
    throw Error(
        Error::Kind::conflict,
        fmt::format("the configuration is now at version {}, not {}; read it again and redo the change",
                    session.config_version, *change.if_version));
  }
  const config::ConfigPtr changed =
      config::patched(change.replace ? *config::defaults() : session.config, change.json);
  if (changed->json == session.config.json) return load_config(session.store, session.config_version);
  ConfigVersion saved{session.config_version + 1, session.now, changed->json};
  save(session.store, store::Kind::config, numbered_key(saved.version), saved);
  save(session.store, store::Kind::setting, kConfigVersionKey, saved.version);
  return saved;
}

}  // namespace cerca::engine
