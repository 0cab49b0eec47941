// Searches through the public interface.
#include <fmt/format.h>

#include <fstream>
#include <utility>

#include "bench.h"
#include "cerca/engine.h"
#include "files/export.h"
#include "formats/requests.h"
#include "formats/responses.h"
#include "learn/experiments.h"
#include "studies/studies.h"
#include "synthetic/marketplace.h"

namespace cerca::bench {
namespace {

using Requests = std::vector<SearchRequest>;

double resident_mb() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return static_cast<double>(pages) * 4096 / 1e6;
}

double cost_of(const Engine& engine, const Requests& requests) {
  return microseconds_each(requests.size(), [&](std::size_t i) { engine.search(requests[i]); });
}

// One provider in a thousand has the tag "rare".
Requests fill(Engine& engine, std::size_t providers) {
  engine.configure({std::string(synthetic::starter_catalog())});
  synthetic::Marketplace marketplace(7, studies::kEnd);
  engine.import([&, made = 0UZ]() mutable -> std::optional<ProviderUpdate> {
    if (++made > providers) return std::nullopt;
    Provider provider = marketplace.next_provider();
    if (made % 1000 == 0) provider.tags.emplace_back("rare");
    return as_update(provider);
  });
  Requests requests(2000);
  for (int i = 0; SearchRequest& request : requests) {
    request = marketplace.next_search();
    request.at = studies::kEnd + std::chrono::hours(15);
    request.user_id = fmt::format("u{}", ++i);
  }
  return requests;
}

}  // namespace

// FOLDER PROVIDERS
void write_city(Arguments arguments) {
  Engine engine = Engine::open(":memory:", {.load_index = false});
  std::ofstream queries(arguments[0] + "/queries.jsonl");
  for (const SearchRequest& request : fill(engine, std::stoul(arguments[1]))) {
    queries << formats::to_json([&](formats::JsonWriter& out) {
      out.field("lat", request.near.lat);
      out.field("lon", request.near.lon);
      write_fields(out, request);
    }) << '\n';
  }
  std::ofstream providers(arguments[0] + "/providers.csv");
  export_providers(engine, files::ExportFormat::csv, providers);
}

// DB QUERIES
void time_search(Arguments arguments) {
  std::optional<Engine> engine;
  report("open_s", seconds_for([&] { engine = Engine::open(arguments[0]); }));
  report("memory_mb", resident_mb());
  Requests requests;
  std::ifstream in(arguments[1]);
  for (std::string line; std::getline(in, line);)
    requests.push_back(formats::read_search(formats::Value::parse_json(line)));
  report("search_us", cost_of(*engine, requests));
}

// DB, which it makes.
void time_features(Arguments arguments) {
  Engine engine = Engine::open(arguments[0], {.create = true, .load_index = false, .log = true});
  const Requests logged = fill(engine, 1'000'000);
  const auto measure = [&](const std::string& name, const std::function<void(SearchRequest&)>& change,
                           std::size_t count = 2000) {
    Requests requests(logged.begin(), logged.begin() + static_cast<std::ptrdiff_t>(count));
    for (SearchRequest& request : requests) {
      request.log = false;
      change(request);
    }
    report(name, cost_of(engine, requests));
  };
  measure("plain", [](SearchRequest&) {});
  measure("text", [](SearchRequest& r) {
    r.text = "necesito " + std::exchange(r.subcategory, {}) + " urgente";
    r.category.clear();
  });
  measure("text with a typo", [](SearchRequest& r) {
    r.text = "elektrisita para un cortosircito";
    r.category = r.subcategory = "";
  });
  measure("filter: a tag of 1 in 1,000", [](SearchRequest& r) { r.tags = {"rare"}; });
  measure("filter: min_rating 5", [](SearchRequest& r) { r.min_rating = 5; });
  measure("filter: max_price", [](SearchRequest& r) { r.max_price = 35'000; });
  measure("filter: one price", [](SearchRequest& r) { r.min_price = r.max_price = 251'000; });
  measure("filter: available at 3 a.m.", [](SearchRequest& r) {
    r.available = true;
    r.at = studies::kEnd + std::chrono::hours(8);
  });
  measure("filter: strict", [](SearchRequest& r) { r.strict = true; });
  measure("nearest", [](SearchRequest& r) { r.sort = Sort::nearest; });
  measure("cheapest", [](SearchRequest& r) { r.sort = Sort::cheapest; });
  measure("no category", [](SearchRequest& r) { r.category = r.subcategory = ""; });
  measure("limit 100", [](SearchRequest& r) { r.limit = 100; });
  measure("page 10", [&](SearchRequest& r) {
    for (int page = 1; page < 10; ++page) r.cursor = engine.search(r).next_cursor;
  });
  measure("facets", [](SearchRequest& r) { r.facets = true; }, 20);

  // Long enough that the log's thread does its share within each round.
  const auto logged_cost = [&] {
    return microseconds_each(50'000, [&](std::size_t i) { engine.search(logged[i % logged.size()]); });
  };
  report("logged", logged_cost());
  learn::start_experiment(engine, {.name = "split", .variants = {{{"control", "{}"}, {"same", "{}"}}}});
  report("logged, in a split", logged_cost());
}

}  // namespace cerca::bench
