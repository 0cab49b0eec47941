// A provider's name on the first line, and typed words after it. Any words are answered, highlights lie
// within their text, and the total is of those who are shown.
#include "fuzzer.h"

namespace cerca::fuzz {
namespace {

constexpr Place kHere{3.45, -76.53};

Engine marketplace_with_catalog() {
  Engine engine = small_marketplace();
  engine.configure({R"({"words": {"languages": ["es", "en", "pt"]}, "catalog": [
      {"category": "gas", "subcategory": "fugas", "synonyms": ["olor a gas", "señal de fuga"],
       "translations": {"en": ["gas leak"], "pt": ["vazamento de gás"]}}]})"});
  return engine;
}

void check(std::string_view input) {
  static Engine engine = marketplace_with_catalog();
  const std::string name(input.substr(0, input.find('\n')));
  const std::string typed(input.substr(std::min(input.size(), name.size() + 1)));
  accepted([&] {
    return engine.write(
        Put{as_update({.id = "named", .name = name, .place = kHere, .listings = {{"gas", "fugas"}}})});
  });
  for (const bool prefix : {false, true}) {
    const auto response = accepted([&] {
      return engine.search({.near = kHere, .text = typed, .limit = 50, .total = true, .prefix = prefix});
    });
    if (!response) continue;
    require(response->total == response->results.size(), typed);
    for (const SearchResult& result : response->results) {
      for (const Highlight& highlight : result.highlights) {
        for (const auto [begin, end] : highlight.spans)
          require(begin < end && end <= highlight.text.size(), typed);
      }
    }
    engine.suggest_providers({.near = kHere, .prefix = typed});
    engine.suggest({.near = kHere, .prefix = typed});
  }
}

}  // namespace

Fuzzer words_fuzzer() {
  return {
      "words",
      check,
      {"Plomería La Ceiba\nlaceiba urgente hasta 80 mil", "O'Neil & Niño 24\no neil mañana a las 3 pm",
       "ＪＯＳÉ ﬁno 🔧 İş\nolor a gas jose fin", "J&M\ncheapest gas leak on saturday under $1,200.50 j y m",
       "Straße e\u0301\nvazamento de gás amanhã às 15h strasse"}};
}

}  // namespace cerca::fuzz
