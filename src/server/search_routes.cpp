#include <algorithm>
#include <utility>

#include "api/requests.h"
#include "api/responses.h"
#include "engine/core.h"
#include "server/route.h"

namespace cerca::server {
namespace {

SearchRequest read_allowed_search(const Call& call) {
  SearchRequest request = api::read_search(call.input());
  if (request.explain) call.require(Role::write, "explain");
  if (request.at) call.require(Role::write, "at");
  if (request.coordinates) call.require(Role::admin, "coordinates");
  if (!request.preview.empty()) call.require(Role::admin, "preview");
  return request;
}

void keep_public_attributes(const Call& call, SearchResponse& response) {
  if (std::ranges::all_of(response.results, &std::string::empty, &SearchResult::attributes)) return;
  const config::ConfigPtr config = call.engine.core().snapshot()->state->current.config;
  const std::vector<std::string>& names = config->privacy.public_attributes;
  for (SearchResult& result : response.results) {
    const std::string all = std::exchange(result.attributes, {});
    if (all.empty() || names.empty()) continue;
    result.attributes = json::to_json([&](json::Writer& out) {
      json::Value::parse_json(all).for_each_field([&](const json::Value& attribute) {
        if (std::ranges::contains(names, attribute.name()))
          out.escaped_key(attribute.name()).value(json::Raw{attribute.json()});
      });
    });
  }
}

void answer_search(Call& call, const SearchRequest& request) {
  SearchResponse response = call.engine.search(request);
  if (call.role == Role::search) keep_public_attributes(call, response);
  call.out().value(response);
}

void search(Call& call) {
  SearchRequest request = read_allowed_search(call);
  if (!request.facets && request.preview.empty()) return answer_search(call, request);
  call.on_worker([request = std::move(request)](Call& later) { answer_search(later, request); });
}

void suggest(Call& call) {
  call.answer_field("suggestions", call.engine.suggest(api::read_suggest(call.input())));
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
      {.method = "GET",
       .pattern = "/v1/price",
       .role = Role::search,
       .answer = price,
       .runs = on_worker,
       .reads_query = true},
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
