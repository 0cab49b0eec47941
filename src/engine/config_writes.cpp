#include <fmt/format.h>

#include "engine/state.h"
#include "engine/writes.h"

namespace cerca::engine {

std::string check_ranking(Session& session, const config::Config& changed) {
  const std::int64_t model = changed.learning.model.value_or(load_live_models(session.store).live());
  if (model == config::Learning::kFormula) return {};
  load_model_body(session.store, model);
  if (changed.weights[0] == session.config.weights[0]) return {};
  return fmt::format("model {} sets the order, so the relevance weights only choose its {} candidates", model,
                     changed.learning.window);
}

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
  ConfigVersion saved{session.config_version + 1, session.now, changed->json,
                      check_ranking(session, *changed)};
  if (const auto experiment = load_running_experiment(session.store)) {
    try {
      for (const Variant& variant : experiment->variants) config::varied(*changed, variant.patch);
    } catch (const Error& error) {
      throw Error(
          error.kind(),
          fmt::format("in a variant of the running experiment {}, {}", experiment->name, error.what()),
          error.field());
    }
  }
  save(session.store, store::Kind::config, numbered_key(saved.version), saved);
  save(session.store, store::Kind::setting, kConfigVersionKey, saved.version);
  return saved;
}

}  // namespace cerca::engine
