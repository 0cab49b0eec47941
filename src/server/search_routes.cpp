
#include "api/requests.h"
#include "api/responses.h"
#include "server/route.h"

namespace cerca::server {
namespace {

SearchRequest read_allowed_search(const Call& call) {
  SearchRequest request = api::read_search(call.input());
  if (request.explain) call.require(Role::write, "explain");
  if (request.at) call.require(Role::write, "at");
  if (request.coordinates) call.require(Role::admin, "coordinates");
  if (!request.preview.empty()) call.require(Role::admin, "preview");
  request.public_only = request.public_only || call.caller.role == Role::search;
  request.is_vouched = call.vouch_for(request.user_id);
  return request;
}

void search(Call& call) { call.out().value(call.engine.search(read_allowed_search(call))); }

void suggest(Call& call) {
  call.out().value(api::suggestions_for(call.engine, api::read_suggest(call.input())));
}

void price(Call& call) { call.out().value(call.engine.price(api::read_price(call.input()))); }

void why(Call& call) { call.out().value(call.engine.diagnose(call.parameter, read_allowed_search(call))); }

}  // namespace

Routes search_routes() {
  using enum Route::Runs;
  return {
      {.method = "GET", .pattern = "/v1/search", .role = Role::search, .answer = search, .reads_query = true},
      {.method = "POST",
       .pattern = "/v1/search",
       .role = Role::search,
       .answer = search,
       .works_stateless = true},
      {.method = "GET",
       .pattern = "/v1/suggest",
       .role = Role::search,
       .answer = suggest,
       .reads_query = true},
      {.method = "GET", .pattern = "/v1/price", .role = Role::search, .answer = price, .reads_query = true},
      {.method = "GET",
       .pattern = "/v1/providers/{id}/why",
       .role = Role::write,
       .answer = why,
       .runs = on_worker,
       .reads_query = true},
      {.method = "POST",
       .pattern = "/v1/providers/{id}/why",
       .role = Role::write,
       .answer = why,
       .runs = on_worker,
       .works_stateless = true}};
}

}  // namespace cerca::server
