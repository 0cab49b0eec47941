// A search from the engine's side: which arm answers, and what goes to the log.

#include "engine/core.h"
#include "engine/writes.h"
#include "search/search.h"
#include "search_log/batch.h"
#include "search_log/search_id.h"
#include "threads/work_limit.h"

namespace cerca {
namespace {

using store::LogKind;

// Those with no user get the control, as does the home side of an interleaved page.
std::uint8_t variant_of(const Experiment* experiment, std::string_view user_id) {
  if (experiment == nullptr || experiment->kind != Experiment::Kind::split || user_id.empty()) return 0;
  return text::stable_hash(user_id, text::stable_hash(experiment->name)) >> 63;
}

// Those whom the holdout keeps from the model are in no experiment either.
const Experiment* experiment_for(const engine::Snapshot& snapshot, const SearchRequest& request) {
  return search::is_held_out(*snapshot.view().config, request) ? nullptr : snapshot.experiment();
}

// An experiment's users speak for the live model only where their variant changes nothing.
HoldoutSide holdout_side(const search::View& own, const SearchRequest& request,
                         const Experiment* experiment) {
  if (own.config->learning.holdout == 0 || !own.model || request.user_id.empty()) return HoldoutSide::none;
  if (search::is_held_out(*own.config, request)) return HoldoutSide::formula;
  const bool is_varied =
      experiment != nullptr && (experiment->kind == Experiment::Kind::interleave ||
                                experiment->variants[variant_of(experiment, request.user_id)].patch != "{}");
  return is_varied ? HoldoutSide::none : HoldoutSide::model;
}

const search::View& view_for(const engine::Snapshot& snapshot, const SearchRequest& request) {
  const Experiment* experiment = experiment_for(snapshot, request);
  return snapshot
      .views[experiment != nullptr && request.log ? 1 + variant_of(experiment, request.user_id) : 0];
}

search::View previewed(const engine::Snapshot& snapshot, const std::string& patch,
                       const OpenOptions& options) {
  threads::spend(threads::kLongWork);
  search::View view = snapshot.view();
  view.config = config::varied(*view.config, patch);
  // All that the index has of the catalog is which words of a name are common, so another can be tried on it.
  const auto index_settings = [&](const search::View& of) {
    index::Settings settings = snapshot.state->index_settings(of.config, options.untrusted_callers);
    settings.words = {};
    return settings;
  };
  if (index_settings(view) != index_settings(snapshot.view()) ||
      view.config->words != snapshot.view().config->words) {
    throw Error("preview_needs_index", {{"field", "preview"}});
  }
  if (view.config->catalog != snapshot.view().config->catalog)
    view.cache = std::make_shared<search::ViewCache>();
  if (const auto model = view.config->learning.model; model != snapshot.view().config->learning.model) {
    if (!model || (*model != 0 && !snapshot.state->models.contains(*model)))
      throw Error("preview_model_not_loaded", {{"field", "preview"}});
    view.model = *model == 0 ? nullptr : snapshot.state->models.at(*model);
  }
  return view;
}

}  // namespace

SearchResponse Engine::search(const SearchRequest& request) const {
  const engine::SnapshotPtr snapshot = core_->snapshot();
  const engine::State& state = *snapshot->state;
  const bool logs = request.log && request.preview.empty() && core_->options().log;
  search::Context context{
      .now = core_->now(), .secret = state.secret, .model_failures = &core_->model_failures};
  if (!request.preview.empty())
    return search::search(previewed(*snapshot, request.preview, core_->options()), request, context);
  if (!logs) return search::search(snapshot->view(), request, context);

  const Experiment* experiment = request.user_id.empty() ? nullptr : experiment_for(*snapshot, request);
  const HoldoutSide holdout = holdout_side(snapshot->view(), request, experiment);
  if (experiment != nullptr && experiment->kind == Experiment::Kind::interleave)
    context.rival = &snapshot->views[2];

  engine::LogWriter& log = core_->log();
  search_log::SearchId id{context.now, log.next_serial()};
  if (request.is_vouched) id = id.sealed(state.secret);
  const auto keep = [&](Impression& impression) {
    impression.serial = id.serial;
    impression.is_vouched = request.is_vouched;
    impression.config_version = state.current.version;
    if (experiment != nullptr) impression.experiment = experiment->name;
    impression.variant = variant_of(experiment, request.user_id);
    impression.holdout = holdout;
    thread_local std::string bytes;
    bytes.clear();
    search_log::append_search(bytes, request, impression);
    log.push(LogKind::searches, engine::worth_of(impression), id.time, bytes, 1);
  };
  context.on_served = std::cref(keep);
  SearchResponse response = search::search(view_for(*snapshot, request), request, context);
  response.search_id = id.text();
  if (search::is_held_out(*snapshot->view().config, request)) response.variant = "holdout";
  if (experiment != nullptr && experiment->kind == Experiment::Kind::split)
    response.variant = experiment->variants[variant_of(experiment, request.user_id)].name;
  return response;
}

Diagnosis Engine::diagnose(std::string_view provider_id, const SearchRequest& request) const {
  const engine::SnapshotPtr snapshot = core_->snapshot();
  const search::View view = request.preview.empty() ? view_for(*snapshot, request)
                                                    : previewed(*snapshot, request.preview, core_->options());
  if (const index::IndexedProvider* provider = view.index.find(provider_id))
    return search::diagnose(view, *provider, request, core_->now());
  core_->read([&](store::Store& store) { engine::StoredProvider(store, provider_id).require_live("id"); });
  return {Diagnosis::Rule::inactive, "it is not active"};
}

}  // namespace cerca
