#include "fuzzer.h"

#include <fmt/format.h>

#include "synthetic/marketplace.h"

namespace cerca::fuzz {

using namespace std::chrono_literals;

std::vector<Fuzzer> all_fuzzers() {
  return {requests_fuzzer(), http_fuzzer(),      cursors_fuzzer(), hours_fuzzer(),
          numbers_fuzzer(),  dates_fuzzer(),     files_fuzzer(),   filters_fuzzer(),
          words_fuzzer(),    documents_fuzzer(), config_fuzzer(),  onnx_fuzzer()};
}

void require(bool holds, std::string_view detail, std::source_location where) {
  if (!holds) throw std::logic_error(fmt::format("{}:{} fails: {}", where.file_name(), where.line(), detail));
}

Engine small_marketplace() {
  constexpr Time kNow = std::chrono::sys_days(2026y / 12 / 1) + 15h;
  static const std::vector<Provider> providers = [&] {
    std::vector<Provider> made;
    for (synthetic::Marketplace city(1, kNow); made.size() < 40;) {
      made.push_back(city.next_provider());
      made.back().id = fmt::format("p{}", made.size());
      if (made.size() % 2 == 0)
        made.back().listings.push_back({"gas", "fugas", made.back().listings.front().price});
    }
    return made;
  }();
  Engine engine = Engine::open(":memory:", {.log = true, .clock = [=] { return kNow; }});
  auto next = providers.begin();
  engine.import([&] { return next == providers.end() ? std::nullopt : std::optional(as_update(*next++)); });
  return engine;
}

void require_usable(const Engine& engine) {
  constexpr Place kUser{3.45, -76.53};
  const SearchRequest requests[] = {
      {.near = kUser, .widen = true, .limit = 50, .explain = true, .facets = true},
      {.near = kUser, .text = "gas", .radius_km = kMaxRadiusKm, .sort = Sort::cheapest, .available = true}};
  for (const SearchRequest& request : requests) {
    for (const SearchResult& result : engine.search(request).results)
      require(result.score >= 0 && result.score <= 1.00001, fmt::to_string(result.score));
  }
  accepted([&] { return engine.price({.category = "gas", .subcategory = "fugas", .histogram = true}); });
  engine.suggest({.near = kUser, .prefix = "g"});
}

}  // namespace cerca::fuzz
