// Searches through the public interface.
#include <fmt/format.h>
#include <sys/resource.h>

#include <fstream>
#include <random>
#include <thread>

#include "api/requests.h"
#include "bench.h"
#include "cerca/experiments.h"
#include "cerca/learning.h"

namespace cerca::bench {
namespace {

double resident_mb() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return static_cast<double>(pages) * 4096 / 1e6;
}

double peak_mb() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

template <class Request>
std::vector<Request> read_all(const std::string& path, Request (*read)(const json::Value&)) {
  std::vector<Request> requests;
  std::ifstream in(path);
  for (std::string line; std::getline(in, line);) requests.push_back(read(json::Value::parse_json(line)));
  return requests;
}

double search_us(const Engine& engine, const std::vector<SearchRequest>& requests,
                 std::size_t rounds_of_all = 1) {
  return microseconds_each(requests.size() * rounds_of_all,
                           [&](std::size_t i) { engine.search(requests[i % requests.size()]); });
}

}  // namespace

// DB FILE...: a file whose name has "prices" in it asks for prices.
void time_requests(Arguments arguments) {
  std::optional<Engine> engine;
  report("open_s",
         seconds_for([&] { engine = Engine::open(arguments[0], {.onnx_runtime = onnx_runtime()}); }));
  report("memory_mb", resident_mb());
  report("peak_mb", peak_mb());
  for (const std::string& path : arguments.subspan(1)) {
    if (path.contains("prices")) {
      const auto requests = read_all(path, api::read_price);
      report(path, microseconds_each(requests.size(), [&](std::size_t i) { engine->price(requests[i]); }));
    } else {
      report(path, search_us(*engine, read_all(path, api::read_search)));
    }
  }
}

// DB QUERIES
void time_logging(Arguments arguments) {
  Engine engine = Engine::open(arguments[0], {.log = true});
  std::vector<SearchRequest> logged = read_all(arguments[1], api::read_search);
  for (int i = 0; SearchRequest& request : logged) request.user_id = fmt::format("u{}", ++i);
  std::vector<SearchRequest> unlogged = logged;
  for (SearchRequest& request : unlogged) request.log = false;
  // Long enough that the log's thread does its share within each round.
  constexpr std::size_t kRepeats = 25;
  report("unlogged", search_us(engine, unlogged, kRepeats));
  report("logged", search_us(engine, logged, kRepeats));
  start_experiment(engine, {.name = "split", .variants = {{{"control", "{}"}, {"same", "{}"}}}});
  report("split", search_us(engine, logged, kRepeats));
  stop_experiment(engine, "split");
}

// DB QUERIES
void time_threads(Arguments arguments) {
  const Engine engine = Engine::open(arguments[0]);
  const std::vector<SearchRequest> requests = read_all(arguments[1], api::read_search);
  constexpr std::size_t kEach = 100'000;
  std::array<double, 2> least_s{INFINITY, INFINITY};
  for (std::size_t round = 0; round < 10; ++round) {
    const std::size_t others = round % 2;
    const auto search_all = [&](std::size_t first) {
      for (std::size_t i = first; i < first + kEach; ++i) engine.search(requests[i % requests.size()]);
    };
    least_s[others] =
        std::min(least_s[others], seconds_for([&] {
                   const std::jthread other =
                       others == 1 ? std::jthread(search_all, requests.size() / 2) : std::jthread();
                   search_all(0);
                 }));
  }
  report("two_over_one", 2 * least_s[0] / least_s[1]);
}

// DB QUERIES UPDATES: moves, activity and ratings, in batches small enough to be applied to the live index.
void time_churn(Arguments arguments) {
  Engine engine = Engine::open(arguments[0]);
  const std::vector<SearchRequest> requests = read_all(arguments[1], api::read_search);
  std::vector<ProviderUpdate> all;
  engine.for_each_provider([&](const Provider& provider) {
    all.push_back({.id = provider.id,
                   .place = provider.place,
                   .stars = provider.stars,
                   .last_active = provider.last_active,
                   .availability = provider.availability});
  });
  constexpr std::size_t kBatch = 2000;
  std::mt19937_64 random(1);
  const auto any = [&]() -> const ProviderUpdate& { return all[random() % all.size()]; };
  const std::size_t updates = std::stoul(arguments[2]);
  const double seconds = seconds_for([&] {
    for (std::size_t done = 0; done < updates; done += kBatch) {
      engine.import(
          [&, left = kBatch]() mutable -> std::optional<ProviderUpdate> {
            if (left-- == 0) return std::nullopt;
            ProviderUpdate update = any();
            update.id = any().id;
            return update;
          },
          {.mode = ImportOptions::Mode::overwrite});
    }
  });
  report("update_us", seconds / static_cast<double>(updates) * 1e6);
  const Engine fresh = Engine::open(arguments[0]);
  report("worn_us", search_us(engine, requests));
  report("fresh_us", search_us(fresh, requests));
}

}  // namespace cerca::bench
