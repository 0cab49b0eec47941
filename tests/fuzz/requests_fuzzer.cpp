// "METHOD target", and a body from the next line on, through the routes to a real engine. No answer is a
// server's error, each is valid JSON, a provider reads back as it was written, and the marketplace stays
// usable.
#include <fmt/format.h>

#include <semaphore>

#include <nlohmann/json.hpp>

#include "api/requests.h"
#include "api/responses.h"
#include "config/config.h"
#include "fuzzer.h"
#include "server/api.h"

namespace cerca::fuzz {
namespace {

struct Server {
  Engine engine = small_marketplace();
  server::Api api{engine, {}};
};

struct Exchange final : server::Exchange {
  void send() override { answered.release(); }
  std::binary_semaphore answered{0};
};

void require_round_trip(Engine& engine, const std::string& id) {
  const auto provider = engine.provider(id);
  if (!provider) return;
  json::Writer out;
  out.value(*provider);
  ProviderUpdate again = api::read_provider(json::Value::parse_json(out.text()));
  again.version.reset();
  require(engine.write(Put{again}) == Outcome::unchanged, out.text());
}

void check(std::string_view input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  const auto exchange = std::make_shared<Exchange>();
  server::Request& request = exchange->request;
  request = {.method = std::string(line.substr(0, line.find(' '))),
             .target = std::string(line.substr(line.find(' ') + 1)),
             .body = std::string(input.substr(std::min(input.size(), line.size() + 1))),
             .host = "localhost",
             .peer_is_loopback = true,
             .peer_is_owner = [] { return true; }};

  // Writes pile up for a while, so that later inputs meet odd states.
  static std::optional<Server> server;
  if (static int uses = 0; uses++ % 2000 == 0) server.emplace();
  server->api.handle(*exchange);
  exchange->answered.acquire();

  const server::Response& response = exchange->response;
  const std::string_view json = response.json.text();
  require(response.status < 500, json);
  require(json.empty() || nlohmann::json::accept(json), json);
  if (response.status >= 300 || request.method == "GET" || request.path() == "/v1/search") return;
  require_usable(server->engine);
  if (request.path() == "/v1/providers/p1") require_round_trip(server->engine, "p1");
}

}  // namespace

Fuzzer requests_fuzzer() {
  return {
      "requests",
      check,
      {"GET "
       "/v1/search?lat=3.45&lon=-76.53&q=plomer%C3%ADa+urgente&widen&explain&facets=1&tags=a,b&user_id=ana",
       "GET /v1/search?lat=90&lon=180&radius_km=20016&sort=nearest&coordinates&at=2026-12-01T09:00:00+05:00",
       R"(POST /v1/search
{"lat":3.45,"lon":-76.53,"category":"gas","subcategory":"x","sort":"rating","limit":3,"strict":false,"log":true})",
       R"(POST /v1/search
{"lat":3.4,"lon":-76.5,"min_price":1,"max_price":1e5,"min_rating":2,"exclude":["p2"],"preview":{"radius_km":9}})",
       "GET /v1/suggest?lat=3.45&lon=-76.53&q=ga&limit=2&radius_km=30",
       "GET /v1/price?category=gas&subcategory=fugas&lat=3.45&lon=-76.53&radius_km=30&histogram",
       "GET /v1/cells?lat=3.45&lon=-76.53&radius_km=2",
       "GET /v1/providers/p2/why?lat=3.45&lon=-76.53&limit=1&available&neighborhood=Granada",
       R"(PUT /v1/providers/p1
{"name":"Tubo \u00e9","lat":3.45,"lon":-76.53,"listings":[{"category":"gas","subcategory":"fugas","price":45000},{"category":"a","lat":4,"lon":-74,"public_place":true}]})",
       R"(PATCH /v1/providers/p1
{"rating":4.6,"rating_count":44,"hours":"Mo-Sa 07:00-19:00","tags":["a","B"],"attributes":{"a":[1.5,null]}})",
       R"(PATCH /v1/providers/p1
{"stars":[0,1,2,3,1e9],"last_active":"2026-12-01T00:00:00Z","availability":0,"service_radius_km":3,"active":true})",
       R"(PATCH /v1/providers/p1
{"response_minutes":5,"completion_rate":0.5,"neighborhood":null,"name":null,"version":2})",
       R"(POST /v1/providers
{"id":"a","lat":3,"lon":-76,"listings":[{"category":"gas","price":1e15}]}
{"id":"b","lat":-90,"lon":180,"listings":[{"category":"gas","price":1e-9}]})",
       "GET /v1/providers/p%31",
       "DELETE /v1/providers/p3?version=7",
       R"(POST /v1/ratings
{"id":"r","provider_id":"p2","stars":4.5,"user_id":"ana"})",
       "DELETE /v1/ratings/r",
       R"(POST /v1/events
[{"type":"click","provider_id":"p2","search_id":"019ad9f4a0000123456789abcdef"},{"type":"hire","provider_id":"p2","user_id":"ana","at":"2026-12-01T00:00:00Z"}])",
       R"(POST /v1/experiments
{"name":"e","kind":"interleave","metric":"hire","variants":{"control":{},"b":{"radius_km":2}}})",
       "GET /v1/experiments/e",
       R"(POST /v1/experiments/e/adopt
{"variant":"b"})",
       R"(POST /v1/training
{"trees":3,"depth":2,"exclude_dates":["2026-12-01"]})",
       "GET /v1/report?days=7&provider_id=p2",
       R"(PUT /v1/neighborhoods?name_property=n
{"features":[{"properties":{"n":"A"},"geometry":{"type":"Polygon","coordinates":[[[-77,3],[-76,3],[-76,4]]]}}]})",
       R"(POST /v1/import?skip_bad&map=name=Quien&set=category=gas
id;Quien;Latitud;lng;Precio;tags
p1;"El ""Tubo""";3,45;-76,53;$ 45.000;a|b)",
       R"(POST /v1/import?dry_run
[{"id":1,"lat":3,"lon":-76,"listings":[{"category":"gas"}],"stars":[0,0,0,0,1]}])",
       "GET /v1/config/versions/1",
       "POST /v1/models/0/promote",
       "DELETE /v1/users/ana"}};
}

}  // namespace cerca::fuzz
