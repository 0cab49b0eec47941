#include <mutex>

#include "api/learning.h"
#include "api/responses.h"
#include "cerca/marketplace.h"
#include "cerca/pubsub.h"
#include "cerca/tokens.h"
#include "json/fields.h"
#include "server/api.h"
#include "text/check.h"

namespace cerca::server {
namespace {

using json::Field;

void record_events(Call& call) {
  std::vector<Event> events = api::read_events(call.input());
  for (Event& event : events) {
    event.is_vouched = call.vouch_for(event.user_id);
    if (event.type == Event::Type::hire) call.require(Role::write, "type");
    if (event.at) call.require(Role::write, "at");
  }
  if (const Deployment& deployment = call.api.deployment(); deployment.is_stateless) {
    if (deployment.pubsub == nullptr) throw Error("stateless_events");
    if (deployment.pubsub->is_refusing()) throw Error("pubsub_unavailable");
  }
  // Only a back end is told who does not exist, and only the store knows of the inactive.
  const auto is_known = [&](const Event& event) {
    return event.provider_id.empty() || is_active_provider(call.engine, event.provider_id);
  };
  if (call.caller.role == Role::search || std::ranges::all_of(events, is_known)) return call.record(events);
  call.on_worker([events](Call& later) {
    for (const Event& event : events) {
      if (!later.engine.provider(event.provider_id))
        text::refuse_unknown_provider("provider_id", event.provider_id);
    }
    later.record(events);
  });
}

void post_token(Call& call) {
  TokenRequest request;
  read_object(call.input(), Field{"user_id", request.user_id},
              Field{"ttl_seconds", [&](const json::Value& value) { request.ttl_seconds = value.integer(); }});
  const auto keys = keys_in_force(call.engine);
  const Token token =
      make_token(call.api.access().token_maker(call.request(), *keys), request, call.engine.now());
  call.response().add_header("Cache-Control", "no-store");
  call.out().value(token);
}

void erase_user(Call& call) { call.answer_field("erased", call.engine.erase_user(call.parameter)); }

void get_training(Call& call) { call.out().value(count_training_data(call.engine)); }

void start_training(Call& call) {
  // Each would hold its examples in memory, and a worker for a minute.
  static std::mutex one_at_a_time;
  const std::unique_lock lock(one_at_a_time, std::try_to_lock);
  if (!lock) throw Error("training_under_way");
  TrainOptions options = api::read_train_options(call.input());
  options.threads = 1;
  options.on_progress = [&](double) { return !call.api.is_stopping(); };
  call.out().value(train(call.engine, options));
}

std::int64_t model_in_path(const Call& call) { return json::Value::untyped("id", call.parameter).integer(); }

void get_models(Call& call) { call.answer_field("models", list_models(call.engine)); }

void post_model(Call& call) {
  call.response().status = 201;
  call.answer_field("id", import_model(call.engine, call.request().body));
}

void get_model(Call& call) {
  call.response().other_body = export_model(call.engine, model_in_path(call));
  call.response().content_type = "application/octet-stream";
}

void promote(Call& call) {
  promote_model(call.engine, model_in_path(call));
  get_models(call);
}

void roll_back(Call& call) {
  roll_back_model(call.engine);
  get_models(call);
}

void get_experiments(Call& call) { call.answer_field("experiments", list_experiments(call.engine)); }

void start_experiment(Call& call) {
  const Experiment experiment = api::read_experiment(call.input());
  const std::vector<std::string> warnings = start_experiment(call.engine, experiment);
  call.response().status = 201;
  call.out().value(ExperimentResult{.experiment = find_experiment(call.engine, experiment.name),
                                    .verdict = "undecided",
                                    .warnings = warnings});
}

void get_experiment(Call& call) { call.out().value(evaluate_experiment(call.engine, call.parameter)); }

void stop_experiment(Call& call) {
  stop_experiment(call.engine, call.parameter);
  get_experiment(call);
}

void adopt(Call& call) {
  std::string variant;
  if (!call.request().body.empty()) read_object(call.input(), Field{"variant", variant});
  call.answer_field("adopted", adopt_variant(call.engine, call.parameter, variant));
}

void get_calibration(Call& call) { call.out().value(calibrate(call.engine)); }

void get_report(Call& call) {
  call.out().value(make_report(call.engine, api::read_report_request(call.input())));
}

}  // namespace

Routes learning_routes() {
  using enum Route::Runs;
  return {{.method = "POST",
           .pattern = "/v1/events",
           .role = Role::search,
           .answer = record_events,
           .works_stateless = true},
          {.method = "POST",
           .pattern = "/v1/tokens",
           .role = Role::write,
           .answer = post_token,
           .works_stateless = true},
          {"DELETE", "/v1/users/{id}", Role::admin, erase_user, at_length},
          {"GET", "/v1/training", Role::admin, get_training, at_length},
          {"POST", "/v1/training", Role::admin, start_training, at_length},
          {"GET", "/v1/models", Role::admin, get_models, on_worker},
          {"POST", "/v1/models", Role::admin, post_model, at_length, Route::kLargeBody},
          {"POST", "/v1/models/rollback", Role::admin, roll_back, on_worker},
          {"GET", "/v1/models/{id}/onnx", Role::admin, get_model, on_worker},
          {"POST", "/v1/models/{id}/promote", Role::admin, promote, on_worker},
          {"GET", "/v1/experiments", Role::admin, get_experiments, on_worker},
          {"POST", "/v1/experiments", Role::admin, start_experiment, at_length},
          {"GET", "/v1/experiments/{name}", Role::admin, get_experiment, at_length},
          {"DELETE", "/v1/experiments/{name}", Role::admin, stop_experiment, at_length},
          {"POST", "/v1/experiments/{name}/adopt", Role::admin, adopt, at_length},
          {"GET", "/v1/calibration", Role::admin, get_calibration, at_length},
          {"GET", "/v1/report", Role::admin, get_report, at_length, Route::kSmallBody, true}};
}

}  // namespace cerca::server
