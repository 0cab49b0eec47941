#include "server/api.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include "cerca/firestore.h"
#include "server/process_log.h"
#include "threads/work_limit.h"

namespace cerca::server {
namespace {

Routes all_routes() {
  Routes routes;
  for (const auto group : {search_routes, provider_routes, rating_routes, learning_routes, settings_routes,
                           marketplace_routes, operations_routes, console_routes})
    routes.append_range(group());
  return routes;
}

std::vector<std::string> names_of(const Routes& routes) {
  std::vector<std::string> names;
  for (const Route& route : routes) names.push_back(fmt::format("{} {}", route.method, route.pattern));
  names.emplace_back("other");
  return names;
}

bool matches(std::string_view pattern, std::string_view path, PathParameters& parameters) {
  parameters = {};
  for (std::string_view& parameter : parameters) {
    const std::size_t open = pattern.find('{');
    if (open == std::string_view::npos) break;
    if (!path.starts_with(pattern.substr(0, open))) return false;
    path.remove_prefix(open);
    parameter = path.substr(0, path.find('/'));
    if (parameter.empty()) return false;
    path.remove_prefix(parameter.size());
    pattern.remove_prefix(pattern.find('}') + 1);
  }
  return pattern == path;
}

}  // namespace

struct Api::Workers {
  boost::asio::thread_pool quick{4};
  boost::asio::thread_pool lengthy{4};
  std::optional<FairWorkers> background{std::in_place};
};

Api::Api(Engine engine, AccessOptions access, Deployment deployment)
    : engine_(std::move(engine)),
      rate_limiter_(access.searches_per_second),
      access_(std::move(access)),
      deployment_(deployment),
      routes_(all_routes()),
      metrics_(names_of(routes_)),
      workers_(std::make_unique<Workers>()) {}

Api::~Api() {
  is_stopping_ = true;
  workers_->background.reset();
  workers_->quick.join();
  workers_->lengthy.join();
  // So that no write calls back later.

  engine_.wait_for_writes();
}

std::size_t Api::find_route(const Request& request, PathParameters& parameters) const {
  const std::string_view method = request.method == "HEAD" ? std::string_view("GET") : request.method;
  const std::string_view path = request.path();
  const auto found = std::ranges::find_if(routes_, [&](const Route& route) {
    return route.method == method && matches(route.pattern, path, parameters);
  });
  return static_cast<std::size_t>(found - routes_.begin());
}

std::size_t Api::body_limit(const Request& request) {
  PathParameters parameters;
  const std::size_t route = find_route(request, parameters);
  if (route == routes_.size() || routes_[route].body_limit == Route::kSmallBody) return Route::kSmallBody;
  // Only those who may use a route can make the server hold a large body.
  try {
    const bool may = access_.identify(request, *keys_in_force(engine_)).role >= routes_[route].role;
    return may ? routes_[route].body_limit : Route::kSmallBody;
  } catch (const Problem&) {
    return Route::kSmallBody;
  } catch (const Error&) {
    return routes_[route].body_limit;  // A true key that must wait, which is to be told so.
  }
}

void Api::handle(Exchange& exchange) {
  Call call{*this, engine_, exchange, routes_.size()};
  add_cors_headers(exchange);
  run_and_send(call, [this](Call& started) { answer(started); });
}

void Api::answer(Call& call) {
  const Request& request = call.request();
  PathParameters parameters;
  call.route = find_route(request, parameters);
  if (call.route == routes_.size()) return answer_unrouted(call);
  const Route& route = routes_[call.route];
  const auto keys = keys_in_force(engine_);
  if (route.role) {
    call.caller = access_.identify(request, *keys);
    using enum Exchange::Credential;
    call.exchange.credential =
        std::max(call.exchange.credential, call.caller.role == Role::search ? public_key : secret_key);
    call.require(*route.role, "");
    if (call.caller.role == Role::search) {
      call.client = rate_limiter_.client_of(request, call.caller);
      rate_limiter_.admit(*call.client, request, call.exchange.started);
    }
    check_deployment(route);
    if (!route.reads_query)
      call.query().for_each_field([](const json::Value& field) { field.refuse_as_unknown(""); });
  } else {
    access_.admit_anonymous(request, *keys);
  }
  if (!parameters[0].empty()) call.parameter = json::decode_url_part(parameters[0], false);
  if (!parameters[1].empty()) call.second_parameter = json::decode_url_part(parameters[1], false);
  run(route, call);
}

void Api::run(const Route& route, Call& call) {
  constexpr std::int64_t kStepsOnNetworkThread = 4000;
  constexpr std::size_t kBytesReadInAStep = 2;
  if (route.runs != Route::Runs::at_once)
    return call.on_worker(route.answer, route.runs == Route::Runs::at_length);
  if (call.client && call.api.rate_limiter_.has_sent_long_request(*call.client, call.exchange.started))
    return call.in_background(route.answer);
  try {
    const threads::WorkLimit limit(kStepsOnNetworkThread);
    threads::spend((call.request().target.size() + call.request().body.size()) / kBytesReadInAStep);
    route.answer(call);
  } catch (const threads::OverWorkLimit&) {
    if (call.client) call.api.rate_limiter_.note_long_request(*call.client, std::chrono::steady_clock::now());
    call.out().clear();
    call.in_background(route.answer);
  }
}

void Api::check_deployment(const Route& route) const {
  if (deployment_.firestore == nullptr) return;
  if (deployment_.is_stateless && route.method != "GET" && !route.works_stateless) {
    throw Error("stateless_change");
  }
  // An empty list would pass for an answer. An admin may still look at what is wrong.
  if (route.role != Role::admin && !deployment_.firestore->has_providers())
    throw Error("firestore_not_loaded");
}

void Api::answer_unrouted(Call& call) const {
  std::vector<std::string_view> methods;
  PathParameters parameters;
  for (const Route& route : routes_) {
    if (matches(route.pattern, call.request().path(), parameters)) methods.push_back(route.method);
  }
  if (methods.empty()) throw Error("unknown_route");
  const std::string allowed = fmt::to_string(fmt::join(methods, ", "));
  Response& response = call.response();
  response.add_header("Allow", allowed);
  if (call.request().method != "OPTIONS") throw Problem{405, Error("wrong_method", {{"methods", allowed}})};
  if (!access_.allows_origin(call.request().origin)) throw Problem{403, Error("origin_not_allowed")};
  response.add_header("Access-Control-Allow-Methods", allowed);
  response.add_header("Access-Control-Allow-Headers", "Authorization, Content-Type, If-Match");
  response.add_header("Access-Control-Max-Age", "7200");
}

void Api::add_cors_headers(Exchange& exchange) const {
  const std::string& origin = exchange.request.origin;
  if (origin.empty() || !access_.allows_origin(origin)) return;
  exchange.response.add_header("Access-Control-Allow-Origin", origin);
  exchange.response.add_header("Access-Control-Expose-Headers", "Cerca-Notice, ETag, Retry-After");
  exchange.response.add_header("Vary", "Origin");
}

void Api::refuse(Exchange& exchange, const Problem& problem) {
  add_cors_headers(exchange);
  write_problem(exchange.response, problem);
  metrics_.count_request(routes_.size(), problem.status, {});
}

void Api::post(bool is_lengthy, std::function<void()> work) {
  boost::asio::post(is_lengthy ? workers_->lengthy : workers_->quick, std::move(work));
}

FairWorkers& Api::background() { return *workers_->background; }

void Api::run_and_send(Call& call, const std::function<void(Call&)>& work) {
  try {
    work(call);
    if (call.is_deferred) return;
  } catch (...) {
    const Problem problem = problem_of(std::current_exception());
    write_problem(call.response(), problem);
    // A full disk fails every write, and must not be filled further with the news.
    const std::int64_t second = floor<std::chrono::seconds>(call.exchange.started).time_since_epoch().count();
    if (problem.status == 503 && last_logged_second_.exchange(second) != second)
      log_event("error", "unavailable", problem.error.what());
  }
  metrics_.count_request(call.route, call.response().status,
                         std::chrono::steady_clock::now() - call.exchange.started);
  call.exchange.send();
}

}  // namespace cerca::server
