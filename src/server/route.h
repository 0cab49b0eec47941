#pragma once

#include <optional>
#include <vector>

#include "cerca/engine.h"
#include "json/value.h"
#include "server/access.h"
#include "server/problem.h"
#include "server/rate_limiter.h"

namespace cerca::server {

class Api;

// One request, as a route sees it. A route fills in the response and returns, or throws; or it hands the rest
// to `on_worker` or `write`, and touches nothing after.
struct Call {
  Api& api;
  Engine& engine;
  Exchange& exchange;
  std::size_t route;
  Caller caller;
  std::optional<RateLimiter::Client> client;  // If it has a search key's rights.
  std::string parameter;                      // The path's first {part}, decoded,
  std::string second_parameter;               // and its second.
  bool is_deferred = false;
  std::chrono::steady_clock::time_point queued;  // For a worker.

  const Request& request() const { return exchange.request; }
  Response& response() const { return exchange.response; }
  json::Writer& out() const { return exchange.response.json; }

  // A GET's query string, or another method's JSON body.
  json::Value input() const;
  json::Value query() const { return json::Value::query_string(request().query()); }
  void require(Role least, const std::string& field) const;
  // Gives `user_id` the token's user, if there is one. Returns whether the caller is vouched for.
  bool vouch_for(std::string& user_id) const;
  // Answers 202, once the events are as safe as Engine::record makes them. Like `write`, it comes last.
  void record(std::span<const Event> events);

  // For work that waits for the store, which would hold up the searches on this thread.
  void on_worker(std::function<void(Call&)> work, bool is_lengthy = false);
  // For work in memory that is too long for this thread. The client waits its turn, and is charged for it.
  void in_background(void (*work)(Call&));
  // Past what the workers can do, each call would otherwise wait longer than the last, for callers long gone.
  void refuse_if_kept_waiting() const;
  // `on_stored` runs on the engine's thread, and must not wait.
  void write(Write change, std::string id, std::function<void()> on_stored = {});
  // Answers with an object of this one field.
  void answer_field(std::string_view name, const auto& value) const {
    out().object([&] { out().field(name, value); });
  }
  void answer_write(const std::string& id, Outcome outcome) const;
  // Throws if the body gave another.
  void take_id_from_path(std::string& id) const;
};

struct Route {
  // What starts at once is run again in the background if it passes a threads::WorkLimit. Work that can take
  // seconds has threads of its own, so that it holds up no read of the store.
  enum class Runs { at_once, on_worker, at_length };
  static constexpr std::size_t kSmallBody = 256 << 10;
  static constexpr std::size_t kLargeBody = 64 << 20;

  std::string_view method;
  std::string_view pattern;  // With at most two {parts}.
  std::optional<Role> role;  // Absent: no key is needed.
  void (*answer)(Call&);
  Runs runs = Runs::at_once;
  std::size_t body_limit = kSmallBody;
  bool reads_query = false;  // Otherwise a query string is an error, so that no option is ignored in silence.
  bool works_stateless = false;  // Otherwise, unless it is a GET, a stateless server refuses it.
};

using Routes = std::vector<Route>;

Routes search_routes();
Routes provider_routes();
Routes rating_routes();
Routes settings_routes();
Routes learning_routes();
Routes marketplace_routes();
Routes operations_routes();
Routes console_routes();

}  // namespace cerca::server
