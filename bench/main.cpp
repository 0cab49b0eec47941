#include <fmt/format.h>
#include <hwy/targets.h>

#include <chrono>
#include <ctime>
#include <map>
#include <vector>

#include "bench.h"

namespace cerca::bench {

void report(const std::string& name, double value) {
  fmt::println("{}\t{}", name, value);
  std::fflush(stdout);
}

double microseconds_each(std::size_t count, const std::function<void(std::size_t)>& action, int rounds) {
  double best = INFINITY;
  for (; rounds > 0; --rounds) {
    const std::clock_t start = std::clock();
    for (std::size_t i = 0; i < count; ++i) action(i);
    best = std::min(
        best, static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC / static_cast<double>(count));
  }
  return best;
}

double seconds_for(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace cerca::bench

int main(int argc, char** argv) {
  using namespace cerca::bench;
  const std::map<std::string, void (*)(Arguments)> parts{
      {"store", make_store},         {"model", make_model},      {"requests", time_requests},
      {"logging", time_logging},     {"threads", time_threads},  {"churn", time_churn},
      {"open-loop", time_open_loop}, {"trees", time_trees},      {"log", time_log},
      {"learning", study_learning},  {"records", study_records}, {"experiments", study_experiments}};
  std::vector<std::string> arguments(argv + 1, argv + argc);
  if (std::erase(arguments, "--without-avx512") > 0)
    hwy::DisableTargets(HWY_AVX2 - 1);  // Lower bits are better targets.
  if (arguments.empty() || !parts.contains(arguments[0])) {
    fmt::println(stderr, "This is run by ./run bench.");
    return 2;
  }
  parts.at(arguments[0])(Arguments(arguments).subspan(1));
}
