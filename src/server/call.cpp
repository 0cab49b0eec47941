#include <fmt/format.h>
#include <malloc.h>

#include <boost/scope/scope_exit.hpp>

#include "api/names.h"
#include "cerca/keys.h"
#include "server/api.h"
#include "threads/scheduling.h"

namespace cerca::server {
namespace {

bool is_applied(Outcome outcome) { return outcome != Outcome::stale && outcome != Outcome::unchanged; }

}  // namespace

json::Value Call::input() const {
  if (request().method == "GET" || request().method == "HEAD") return query();
  if (request().body.empty()) throw Error("body_required");
  return json::Value::parse_json(request().body);
}

void Call::require(Role least, const std::string& field) const {
  if (caller.role >= least) return;
  throw Problem{403, Error(field.empty() ? "route_needs_role" : "field_needs_role",
                           {{"field", field}, {"needed", name_of(least)}, {"role", name_of(caller.role)}})};
}

bool Call::vouch_for(std::string& user_id) const {
  if (caller.user_id.empty()) return caller.role != Role::search;
  if (!user_id.empty() && user_id != caller.user_id)
    throw Problem{403, Error("token_of_another_user", {{"field", "user_id"}})};
  user_id = caller.user_id;
  return true;
}

void Call::record(std::span<const Event> events) {
  engine.record(events, [later = *this, count = events.size(),
                         alive = exchange.shared_from_this()](std::expected<void, Error> outcome) mutable {
    later.api.run_and_send(later, [&](const Call& call) {
      if (!outcome) throw Error(outcome.error());
      call.response().status = 202;
      call.answer_field("accepted", count);
    });
  });
  is_deferred = true;
}

void Call::refuse_if_kept_waiting() const {
  if (std::chrono::steady_clock::now() > queued + std::chrono::seconds(2)) throw Error("overloaded");
}

void Call::on_worker(std::function<void(Call&)> work, bool is_lengthy) {
  queued = std::chrono::steady_clock::now();
  api.post(is_lengthy, [later = *this, work = std::move(work), is_lengthy,
                        alive = exchange.shared_from_this()]() mutable {
    const std::chrono::nanoseconds before = threads::cpu_time_of_this_thread();
    later.api.run_and_send(later, [&](Call& call) {
      if (!is_lengthy) call.refuse_if_kept_waiting();
      work(call);
    });
    // Each thread has a heap of its own, which would keep what its largest training or report had needed.
    if (threads::cpu_time_of_this_thread() - before > std::chrono::milliseconds(20)) malloc_trim(0);
  });
  is_deferred = true;
}

void Call::in_background(void (*work)(Call&)) {
  queued = std::chrono::steady_clock::now();
  api.background().post(client, [later = *this, work, alive = exchange.shared_from_this()]() mutable {
    later.api.run_and_send(later, [&](Call& call) {
      call.refuse_if_kept_waiting();
      const std::chrono::nanoseconds before = threads::cpu_time_of_this_thread();
      const boost::scope::scope_exit charge([&] {
        if (call.client)
          call.api.rate_limiter_.charge(*call.client, threads::cpu_time_of_this_thread() - before);
      });
      work(call);
    });
  });
  is_deferred = true;
}

void Call::write(Write change, std::string id, std::function<void()> on_stored) {
  engine.write(std::move(change),
               [later = *this, id = std::move(id), on_stored = std::move(on_stored),
                alive = exchange.shared_from_this()](std::expected<Outcome, Error> outcome) mutable {
                 later.api.run_and_send(later, [&](Call& call) {
                   if (!outcome) throw Error(outcome.error());
                   // A repeat may be of a write that was stored, but whose first answer was a failure.
                   if (on_stored && *outcome != Outcome::stale) on_stored();
                   call.answer_write(id, *outcome);
                 });
               });
  is_deferred = true;
}

void Call::answer_write(const std::string& id, Outcome outcome) const {
  response().status = outcome == Outcome::created ? 201 : 200;
  out().object([&] {
    out().field("id", id);
    out().field("outcome", api::kOutcomeNames[outcome]);
    out().field("applied", is_applied(outcome));
  });
}

void Call::take_id_from_path(std::string& id) const {
  if (!id.empty() && id != parameter) throw Error("id_differs_from_path", {{"field", "id"}});
  id = parameter;
}

}  // namespace cerca::server
