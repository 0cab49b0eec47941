// libFuzzer's entry points. CERCA_FUZZER names the fuzzer, and the first argument is its corpus, or one
// input.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "fuzzer.h"

namespace {

void (*check)(std::string_view) = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  using cerca::fuzz::Fuzzer;
  const std::vector<Fuzzer> fuzzers = cerca::fuzz::all_fuzzers();
  const char* name = std::getenv("CERCA_FUZZER");
  const auto chosen = std::ranges::find(fuzzers, name == nullptr ? "" : name, &Fuzzer::name);
  if (chosen == fuzzers.end()) {
    for (const Fuzzer& fuzzer : fuzzers) std::cout << fuzzer.name << '\n';
    std::exit(0);
  }
  check = chosen->check;
  if (const std::filesystem::path corpus = *argc > 1 ? (*argv)[1] : ""; is_directory(corpus)) {
    for (int number = 0; const std::string& seed : chosen->seeds)
      std::ofstream(corpus / ("seed-" + std::to_string(++number)), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  check({data, size});
  return 0;
}
