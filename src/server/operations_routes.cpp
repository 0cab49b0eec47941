#include "engine/core.h"
#include "server/api.h"
#include "server/console_routes.h"

namespace cerca::server {
namespace {

constexpr char kOpenApi[] = {
#embed "openapi.json"
    , 0};

// The server listens only once its index is built, and stops listening before it stops, so to answer is to be
// ready.
void say_ok(Call& call) {
  call.out().object([&] { call.out().field("status", "ok"); });
}

void openapi(Call& call) { call.out().value(formats::Raw{kOpenApi}); }

void metrics(Call& call) {
  const engine::SnapshotPtr snapshot = call.engine.core().snapshot();
  const index::Index& index = snapshot->view().index;
  const engine::LogWriter& log = call.engine.core().log();
  const Reading readings[] = {
      {"cerca_log_dropped_total", "Searches that the log could not keep.",
       static_cast<double>(log.dropped(store::LogKind::searches))},
      {"cerca_events_dropped_total", "Events that the log could not keep.",
       static_cast<double>(log.dropped(store::LogKind::events))},
      {"cerca_log_bytes", "The log's size.", static_cast<double>(log.size_bytes())},
      {"cerca_live_model", "The live model; 0 is the formula.",
       snapshot->view().model ? static_cast<double>(snapshot->view().model->id) : 0},
      {"cerca_model_failures_total", "Searches that the formula answered because the model failed.",
       static_cast<double>(call.engine.core().model_failures)},
      {"cerca_providers", "Active providers in the index.", static_cast<double>(index.provider_count)},
      {"cerca_config_version", "The configuration in use.",
       static_cast<double>(snapshot->state->current.version)},
      {"cerca_prior_mean", "C, in stars.", index.settings.priors.mean},
      {"cerca_prior_weight", "m, in ratings.", index.settings.priors.weight}};
  call.response().content_type = "text/plain; version=0.0.4";
  call.response().other_body = call.api.metrics().expose(readings);
}

}  // namespace

Routes operations_routes() {
  Routes routes{{"GET", "/healthz", std::nullopt, say_ok},
                {"GET", "/readyz", std::nullopt, say_ok},
                {"GET", "/openapi.json", std::nullopt, openapi},
                {"GET", "/metrics", Role::admin, metrics, Route::Runs::at_length}};
  routes.append_range(console_routes());
  return routes;
}

}  // namespace cerca::server
