#pragma once

#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "cerca/engine.h"

namespace cerca::fuzz {

struct Fuzzer {
  std::string_view name;
  // Throws if a property fails. A refusal that the input deserves is no failure.
  void (*check)(std::string_view input);
  // Where a search starts. The tests run them too, so an input that once failed is kept here.
  std::vector<std::string> seeds;
};

Fuzzer config_fuzzer();
Fuzzer cursors_fuzzer();
Fuzzer dates_fuzzer();
Fuzzer documents_fuzzer();
Fuzzer files_fuzzer();
Fuzzer filters_fuzzer();
Fuzzer hours_fuzzer();
Fuzzer http_fuzzer();
Fuzzer numbers_fuzzer();
Fuzzer onnx_fuzzer();
Fuzzer requests_fuzzer();
Fuzzer words_fuzzer();

std::vector<Fuzzer> all_fuzzers();

void require(bool holds, std::string_view detail = {},
             std::source_location where = std::source_location::current());

// What `parse` returns, or nothing if it refuses its input as a parser should.
template <class Parse>
auto accepted(Parse&& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error& error) {
    require(error.kind() != Error::Kind::unavailable, error.what());
    return std::nullopt;
  }
}

// Forty providers in Cali, in memory, under a clock that stands still.
Engine small_marketplace();

// Searches and prices of every kind must be answered, with scores in range.
void require_usable(const Engine& engine);

}  // namespace cerca::fuzz
