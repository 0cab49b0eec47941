#include "api/requests.h"
#include "cerca/firestore.h"
#include "cerca/pubsub.h"
#include "cerca/sync.h"
#include "server/api.h"
#include "text/check.h"

namespace cerca::server {
namespace {

// With no store to keep it, Pub/Sub must have it before it is acknowledged.
void publish_only(Call& call, const LoggedRating& logged) {
  const Deployment& deployment = call.api.deployment();
  if (deployment.pubsub == nullptr) throw Error("stateless_rating");
  if (!sync_status(call.engine).supplies_ratings) {
    throw Error("stateless_cannot_count");
  }
  if (!logged.withdrawn) {
    check_rating(logged.rating);
    if (!call.engine.provider(logged.rating.provider_id))
      text::refuse_unknown_provider("provider_id", logged.rating.provider_id);
  }
  call.refuse_if_kept_waiting();
  deployment.pubsub->publish_now(logged);
  call.answer_write(logged.rating.id, logged.withdrawn ? Outcome::deleted : Outcome::created);
}

void write(Call& call, Write change, LoggedRating logged) {
  logged.at = call.engine.now();
  if (call.api.deployment().is_stateless)
    return call.on_worker([logged](Call& later) { publish_only(later, logged); }, true);
  PubSub* pubsub = call.api.deployment().pubsub;
  call.write(std::move(change), logged.rating.id, [pubsub, logged] {
    if (pubsub != nullptr) pubsub->push(logged);
  });
}

void rate(Call& call) {
  Rating rating = api::read_rating(call.input());
  rating.insists = !call.parameter.empty();
  if (rating.insists) call.take_id_from_path(rating.id);
  write(call, rating, {rating});
}

void withdraw_rating(Call& call) {
  text::check_id("id", call.parameter);
  write(call, WithdrawRating{call.parameter}, {.rating = {call.parameter}, .withdrawn = true});
}

}  // namespace

Routes rating_routes() {
  return {{.method = "POST",
           .pattern = "/v1/ratings",
           .role = Role::write,
           .answer = rate,
           .works_stateless = true},
          {.method = "PUT",
           .pattern = "/v1/ratings/{id}",
           .role = Role::write,
           .answer = rate,
           .works_stateless = true},
          {.method = "DELETE",
           .pattern = "/v1/ratings/{id}",
           .role = Role::write,
           .answer = withdraw_rating,
           .works_stateless = true}};
}

}  // namespace cerca::server
