// A filter and its negation divide the providers between them, and any text in quotes is only a value.
#include <fmt/format.h>

#include "fuzzer.h"
#include "text/fold.h"

namespace cerca::fuzz {
namespace {

Engine marketplace_with_fields() {
  Engine engine = Engine::open(":memory:");
  engine.configure({R"({"fields": {"v": {"type": "boolean"}, "n": {"type": "number"}, "t": {"type": "time"},
                                   "k": {"type": "keyword"}}})"});
  for (int i = 0; i < 40; ++i) {
    const Provider provider{
        .id = fmt::format("p{}", i),
        .place = {3.45, -76.53},
        .listings = {{"gas", fmt::format("s{}", i % 3), i * 1000}},
        .attributes = i % 5 == 0
                          ? ""
                          : fmt::format(R"({{"v": {}, "n": {}, "t": "2026-12-0{}", "k": ["a", "k{}"]}})",
                                        i % 2 == 0, i - 9, 1 + i % 9, i % 7)};
    engine.write(Put{as_update(provider)});
  }
  return engine;
}

void check(std::string_view input) {
  static const Engine engine = marketplace_with_fields();
  const auto count = [&](const std::string& filter) {
    return accepted([&] {
      const SearchResponse response =
          engine.search({.near = {3.45, -76.53}, .limit = 50, .filter = filter, .total = true});
      require(response.total == response.results.size(), filter);
      require(engine.list_providers({filter}).providers.size() == response.results.size(), filter);
      return response.results.size();
    });
  };
  const std::string filter(input);
  const auto passing = count(filter);
  if (const auto failing = passing ? count("NOT (" + filter + ")") : std::nullopt)
    require(*passing + *failing == 40);
  if (text::is_utf8(input) && input.size() < 2000 && !input.contains('\0'))
    require(count("id = " + filter_value("?" + filter)) == 0);
}

}  // namespace

Fuzzer filters_fuzzer() {
  return {
      "filters",
      check,
      {"v = true AND n >= 5 AND k IN [a, k1]", "NOT (price 1000 TO 9000 OR t < 2026-12-03) and 'k' != \"K2\"",
       "t <= now OR n NOT IN [-1, 2e1,] OR tags EXISTS", "id IN [p1, p2] AND subcategory NOT EXISTS",
       "category = gas AND rating > 4.5", R"(k = 'a\'b\\' \")"}};
}

}  // namespace cerca::fuzz
