#include "cerca/models.h"

#include "engine/core.h"
#include "engine/writes.h"
#include "text/check.h"

namespace cerca {
namespace {

using engine::Core;
using engine::LiveModels;
using engine::Session;
using store::Kind;

void save_live(Session& session, LiveModels& live) {
  live.history.push_back({session.now, live.live()});
  engine::save(session.store, Kind::setting, engine::kLiveModelsKey, live);
}

void refuse_if_pinned(const Session& session) {
  if (session.config.learning.model) throw Error("model_is_pinned");
}

bool is_due(const LiveModels& live, const config::Config& config, Time now) {
  const auto& interval = config.learning.retrain_interval;
  return interval && !config.learning.model && !live.retraining_is_paused &&
         (!live.retrained_at || abs(now - *live.retrained_at) >= *interval);
}

void check_model(const Model& model) {
  const bool can_run =
      model.forest ? forest::is_well_formed(*model.forest, model.inputs.size()) : !model.onnx.empty();
  if (model.inputs.empty() || !can_run) throw Error("bad_forest");
  for (const std::string& input : model.inputs) feature_named(input);
}

}  // namespace

void engine::make_live(Session& session, std::int64_t model) {
  refuse_if_pinned(session);
  if (model != kFormula) load_model_body(session.store, model);
  LiveModels live = load_live_models(session.store);
  if (live.live() != model) live.promoted.push_back(model);
  live.retraining_is_paused = false;
  save_live(session, live);
}

std::vector<ModelInfo> list_models(const Engine& engine) {
  return Core::of(engine).read([](store::Store& store) {
    const std::int64_t live = engine::load_model_in_use(store);
    std::vector<ModelInfo> models = engine::load_all<ModelInfo>(store, Kind::model);
    const LiveModels changes = engine::load_live_models(store);
    for (ModelInfo& model : models) {
      model.live = model.id == live;
      if (!model.report) continue;
      model.report->model = model.id;
      model.report->promoted = std::ranges::contains(changes.history, model.id, &ModelChange::live);
    }
    return models;
  });
}

Model load_model(const Engine& engine, std::int64_t id) {
  return Core::of(engine).read([&](store::Store& store) { return engine::load_model_body(store, id); });
}

std::int64_t store_model(Engine& engine, const Model& model, const std::string& origin,
                         const std::optional<TrainReport>& report) {
  check_model(model);
  text::check_text("origin", origin, text::kMaxNameBytes);
  return Core::of(engine).commit([&](Session& session) {
    ModelInfo info{std::ssize(engine::load_all<ModelInfo>(session.store, Kind::model)) + 1, session.now,
                   origin};
    info.report = report;
    if (model.forest) {
      info.trees = model.forest->trees.size();
      for (const Tree& tree : model.forest->trees) info.depth = std::max(info.depth, forest::depth_of(tree));
    }
    engine::save(session.store, Kind::model, engine::numbered_key(info.id), info);
    engine::save(session.store, Kind::model_body, engine::numbered_key(info.id), model);
    return info.id;
  });
}

std::int64_t live_model(const Engine& engine) { return Core::of(engine).read(engine::load_model_in_use); }

void promote_model(Engine& engine, std::int64_t id, std::optional<std::int64_t> if_live) {
  Core::of(engine).commit([&](Session& session) {
    refuse_if_pinned(session);
    if (const std::int64_t live = engine::load_live_models(session.store).live(); if_live && live != *if_live)
      throw Error("live_model_changed", {{"live", live}, {"expected", *if_live}});
    make_live(session, id);
  });
}

std::int64_t roll_back_model(Engine& engine) {
  return Core::of(engine).commit([](Session& session) {
    refuse_if_pinned(session);
    LiveModels live = engine::load_live_models(session.store);
    if (live.promoted.empty()) throw Error("nothing_to_roll_back");
    live.promoted.pop_back();
    live.retraining_is_paused = true;
    save_live(session, live);
    return live.live();
  });
}

std::vector<ModelChange> model_history(const Engine& engine) {
  return Core::of(engine).read(engine::load_live_models).history;
}

bool claim_retraining(Engine& engine) {
  Core& core = Core::of(engine);
  // A server asks every few seconds, so the usual answer takes no turn at writing.
  const config::ConfigPtr config = core.snapshot()->state->current.config;
  if (!config->learning.retrain_interval || !is_due(core.read(engine::load_live_models), *config, core.now()))
    return false;
  return core.commit([](Session& session) {
    LiveModels live = engine::load_live_models(session.store);
    // A new model would change what a running experiment compares.
    if (!is_due(live, session.config, session.now) || engine::load_running_experiment(session.store))
      return false;
    live.retrained_at = session.now;
    engine::save(session.store, Kind::setting, engine::kLiveModelsKey, live);
    return true;
  });
}

}  // namespace cerca
