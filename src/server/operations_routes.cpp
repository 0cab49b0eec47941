#include <cmath>

#include "cerca/firestore.h"
#include "cerca/marketplace.h"
#include "cerca/pubsub.h"
#include "server/api.h"

namespace cerca::server {
namespace {

constexpr char kOpenApi[] = {
#embed "openapi.json"
    , 0};

void say_ok(Call& call) { call.answer_field("status", "ok"); }

// The server listens only once its index is built, and stops listening before it stops.
void say_if_ready(Call& call) {
  const Firestore* firestore = call.api.deployment().firestore;
  if (firestore == nullptr || firestore->has_caught_up()) return say_ok(call);
  // Not thrown, as that would log each probe of an ordinary start as an error.
  write_problem(call.response(), {503, Error("waiting_for_firestore")});
}

// The other metrics matter most while the store is out of reach.
double bad_documents_of(const Firestore& firestore) {
  try {
    return static_cast<double>(firestore.report().bad_document_count);
  } catch (const Error&) {
    return NAN;
  }
}

void add_google_readings(const Deployment& deployment, std::vector<Reading>& readings) {
  const auto add = [&](const char* name, const char* help, auto value) {
    readings.emplace_back(name, help, static_cast<double>(value));
  };
  if (const Firestore* firestore = deployment.firestore) {
    add("cerca_firestore_following", "1 if Firestore's changes are arriving.",
        firestore->has_caught_up() && firestore->trouble().empty());
    add("cerca_firestore_bad_documents", "Documents that could not be read.", bad_documents_of(*firestore));
  }
  if (const PubSub* pubsub = deployment.pubsub) {
    const PubSub::Counts counts = pubsub->counts();
    add("cerca_pubsub_published_total", "Messages that Pub/Sub has taken.", counts.published);
    add("cerca_pubsub_dropped_total", "Messages that Pub/Sub refused, or that did not fit in its queue.",
        counts.dropped_searches + counts.dropped_interactions);
    add("cerca_pubsub_waiting", "Messages in its queue.", counts.waiting);
  }
}

void openapi(Call& call) { call.out().value(json::Raw{kOpenApi}); }

void metrics(Call& call) {
  const Status status = status_of(call.engine);
  const LogStatus log = log_status(call.engine);
  const Deployment& deployment = call.api.deployment();
  // A stateless server's only log is Pub/Sub.
  const auto unpublished = deployment.is_stateless && deployment.pubsub != nullptr
                               ? deployment.pubsub->counts()
                               : PubSub::Counts();
  std::vector<Reading> readings = {
      {"cerca_log_dropped_total", "Searches that the log could not keep.",
       static_cast<double>(log.dropped_searches + unpublished.dropped_searches)},
      {"cerca_events_dropped_total", "Events that the log could not keep.",
       static_cast<double>(log.dropped_events + unpublished.dropped_interactions)},
      {"cerca_log_bytes", "The log's size.", static_cast<double>(log.size_bytes)},
      {"cerca_live_model", "The live model; 0 is the formula.", static_cast<double>(status.live_model)},
      {"cerca_model_failures_total", "Searches that the formula answered because the model failed.",
       static_cast<double>(status.model_failures)},
      {"cerca_providers", "Active providers in the index.", static_cast<double>(status.providers)},
      {"cerca_config_version", "The configuration in use.", static_cast<double>(status.config_version)},
      {"cerca_prior_mean", "C, in stars.", status.priors.mean},
      {"cerca_prior_weight", "m, in ratings.", status.priors.weight}};
  add_google_readings(deployment, readings);
  call.response().content_type = "text/plain; version=0.0.4";
  call.response().other_body = call.api.metrics().expose(readings);
}

}  // namespace

Routes operations_routes() {
  return {{"GET", "/healthz", std::nullopt, say_ok},
          {"GET", "/readyz", std::nullopt, say_if_ready},
          {"GET", "/openapi.json", std::nullopt, openapi},
          {"GET", "/metrics", Role::admin, metrics, Route::Runs::at_length}};
}

}  // namespace cerca::server
