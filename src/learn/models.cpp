#include "learn/models.h"

#include "engine/core.h"
#include "learn/onnx.h"

namespace cerca {

using engine::Session;
using store::Kind;

namespace {

void save_live(Session& session, engine::LiveModels& live) {
  live.history.push_back({session.now, live.live()});
  engine::save(session.store, Kind::setting, engine::kLiveModelsKey, live);
}

void refuse_if_pinned(const Session& session) {
  if (session.config.learning.model) throw Error("model_is_pinned");
}

bool is_due(const engine::LiveModels& live, const config::Config& config, Time now) {
  const auto& interval = config.learning.retrain_interval;
  return interval && !config.learning.model && !live.retraining_is_paused &&
         (!live.retrained_at || now >= *live.retrained_at + *interval);
}

}  // namespace

std::int64_t learn::store_model(Session& session, const engine::ModelBody& body, const std::string& origin) {
  engine::ModelRecord record{
      std::ssize(engine::load_all<engine::ModelRecord>(session.store, Kind::model)) + 1, session.now, origin};
  if (body.forest) {
    record.trees = body.forest->trees.size();
    for (const forest::Tree& tree : body.forest->trees) record.depth = std::max(record.depth, depth_of(tree));
  }
  engine::save(session.store, Kind::model, engine::numbered_key(record.id), record);
  engine::save(session.store, Kind::model_body, engine::numbered_key(record.id), body);
  return record.id;
}

void learn::make_live(Session& session, std::int64_t id) {
  refuse_if_pinned(session);
  if (id != config::Learning::kFormula) engine::load_model_body(session.store, id);
  engine::LiveModels live = engine::load_live_models(session.store);
  if (live.live() != id) live.promoted.push_back(id);
  live.retraining_is_paused = false;
  save_live(session, live);
}

std::optional<TrainReport> learn::retrain_if_due(Engine& engine, TrainOptions options) {
  engine::Core& core = engine.core();
  const config::ConfigPtr config = core.snapshot()->state->current.config;
  if (!config->learning.retrain_interval || !is_due(core.read(engine::load_live_models), *config, core.now()))
    return std::nullopt;
  const bool is_ours = core.commit([](Session& session) {
    engine::LiveModels live = engine::load_live_models(session.store);
    // A new model would change what a running experiment compares.
    if (!is_due(live, session.config, session.now) || engine::load_running_experiment(session.store))
      return false;
    live.retrained_at = session.now;
    engine::save(session.store, Kind::setting, engine::kLiveModelsKey, live);
    return true;
  });
  options.promote = true;
  options.keep_losers = false;
  return is_ours ? std::optional(train(engine, options)) : std::nullopt;
}

std::vector<ModelInfo> list_models(const Engine& engine) {
  return engine.core().read([](store::Store& store) {
    const std::int64_t live = engine::load_model_in_use(store);
    std::vector<ModelInfo> models;
    for (const auto& m : engine::load_all<engine::ModelRecord>(store, Kind::model))
      models.push_back({m.id, m.created_at, m.origin, m.trees, m.depth, m.id == live});
    return models;
  });
}

std::string export_model(const Engine& engine, std::optional<std::int64_t> id) {
  return engine.core().read([&](store::Store& store) {
    if (!id) id = engine::load_model_in_use(store);
    if (*id == config::Learning::kFormula) throw Error("no_live_model", {{"field", "model"}});
    return engine::load_model_body(store, *id).onnx;
  });
}

std::int64_t import_model(Engine& engine, std::string onnx) {
  const engine::ModelBody body{learn::check_onnx(onnx), std::move(onnx)};
  return engine.core().commit(
      [&](Session& session) { return learn::store_model(session, body, "imported"); });
}

void promote_model(Engine& engine, std::int64_t id) {
  engine.core().commit([&](Session& session) { learn::make_live(session, id); });
}

std::int64_t roll_back_model(Engine& engine) {
  return engine.core().commit([](Session& session) {
    refuse_if_pinned(session);
    engine::LiveModels live = engine::load_live_models(session.store);
    if (live.promoted.empty()) throw Error("nothing_to_roll_back");
    live.promoted.pop_back();
    live.retraining_is_paused = true;
    save_live(session, live);
    return live.live();
  });
}

}  // namespace cerca
