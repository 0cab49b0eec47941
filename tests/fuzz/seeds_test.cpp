#include <gtest/gtest.h>

#include "fuzzer.h"

TEST(Fuzzers, HoldOnTheirSeedsAndPastFindings) {
  for (const cerca::fuzz::Fuzzer& fuzzer : cerca::fuzz::all_fuzzers()) {
    for (const std::string& seed : fuzzer.seeds)
      EXPECT_NO_THROW(fuzzer.check(seed)) << fuzzer.name << ": " << seed.substr(0, 200);
  }
}
