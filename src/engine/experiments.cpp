// Starting, stopping and adopting experiments.
#include "cerca/experiments.h"

#include <fmt/format.h>

#include "config/patches.h"
#include "engine/core.h"
#include "engine/writes.h"
#include "text/check.h"
#include "text/fold.h"

namespace cerca {
namespace {

using engine::Core;
using engine::Session;
using store::Kind;

Experiment load_experiment(store::Store& store, const std::string& name) {
  auto found = engine::load<Experiment>(store, Kind::experiment, name);
  if (!found) throw Error("unknown_experiment", {{"field", "name"}, {"name", name}});
  return *std::move(found);
}

void stop(Session& session, Experiment& experiment) {
  if (experiment.stopped_at) return;
  experiment.stopped_at = session.now;
  engine::save(session.store, Kind::experiment, experiment.name, experiment);
  session.store.put(Kind::setting, engine::kRunningExperimentKey, "");
}

void adopt(Session& session, const Experiment& experiment, const std::string& variant) {
  const auto chosen = std::ranges::find(experiment.variants, variant, &Variant::name);
  if (chosen == experiment.variants.end()) {
    throw Error(variant == "undecided" ? "no_winner" : "unknown_variant",
                {{"field", "variant"},
                 {"control", experiment.variants[0].name},
                 {"treatment", experiment.variants[1].name}});
  }
  config::ConfigPtr adopted = config::varied(session.config, chosen->patch);
  // A model that won is promoted rather than pinned, so that training and rollback go on working.
  if (adopted->learning.model && !session.config.learning.model) {
    make_live(session, *adopted->learning.model);
    adopted = config::patched(*adopted, config::kUseLiveModel);
  }
  configure(session, {adopted->json, true});
}

}  // namespace

std::vector<std::string> start_experiment(Engine& engine, Experiment experiment) {
  text::check_id("name", experiment.name);
  for (Variant& variant : experiment.variants) {
    text::check_id("variants", variant.name);
    variant.patch = config::compact(variant.patch);
  }
  if (experiment.variants[0].name == experiment.variants[1].name ||
      std::ranges::contains(experiment.variants, std::string("undecided"), &Variant::name)) {
    throw Error("bad_variant_names", {{"field", "variants"}});
  }
  return Core::of(engine).commit([&](Session& session) {
    if (const auto running = engine::load_running_experiment(session.store)) {
      throw Error("experiment_running", {{"field", "name"}, {"name", running->name}});
    }
    if (!session.store.get(Kind::experiment, experiment.name).empty())
      throw Error("experiment_name_taken", {{"field", "name"}});
    std::vector<std::string> warnings;
    for (const Variant& variant : experiment.variants) {
      std::string warning = check_ranking(session, *config::varied(session.config, variant.patch));
      if (!warning.empty()) warnings.push_back(fmt::format("in {}, {}", variant.name, warning));
    }
    experiment.started_at = session.now;
    experiment.stopped_at.reset();
    engine::save(session.store, Kind::experiment, experiment.name, experiment);
    session.store.put(Kind::setting, engine::kRunningExperimentKey, experiment.name);
    return warnings;
  });
}

void stop_experiment(Engine& engine, const std::string& name, const std::optional<std::string>& adopted) {
  Core::of(engine).commit([&](Session& session) {
    Experiment experiment = load_experiment(session.store, name);
    stop(session, experiment);
    if (adopted) adopt(session, experiment, *adopted);
  });
}

Experiment find_experiment(const Engine& engine, const std::string& name) {
  return Core::of(engine).read([&](store::Store& store) { return load_experiment(store, name); });
}

std::vector<Experiment> list_experiments(const Engine& engine) {
  auto all = Core::of(engine).read(
      [](store::Store& store) { return engine::load_all<Experiment>(store, Kind::experiment); });
  std::ranges::sort(all, std::greater(), &Experiment::started_at);
  return all;
}

}  // namespace cerca
