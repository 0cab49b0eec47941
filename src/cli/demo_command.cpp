#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "api/responses.h"
#include "cerca/experiments.h"
#include "cerca/learning.h"
#include "cerca/simulation.h"
#include "cerca/store.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/search_output.h"
#include "text/time.h"

namespace cerca::cli {
namespace {

using std::chrono::days;

constexpr std::size_t kUsers = 1500;

// What real users also do: ask from beyond the city, and for things that are no service.
void add_misses(Engine& engine) {
  const std::tuple<Place, const char*, int> misses[] = {
      {{3.2610, -76.5390}, "plomero", 34},       {{3.2700, -76.5550}, "electricista", 19},
      {{3.5850, -76.4950}, "cerrajero", 27},     {{3.5390, -76.3030}, "nevera no enfría", 15},
      {{3.4100, -76.3480}, "trasteo", 9},        {{3.4516, -76.532}, "mariachis", 12},
      {{3.4320, -76.544}, "clases de salsa", 8}, {{3.3830, -76.529}, "fotógrafo", 5}};
  for (const auto& [place, words, count] : misses) {
    for (int i = 0; i < count; ++i) engine.search({.near = place, .text = words});
  }
}

// Six weeks: three under the formula, then a model that they trained, tested on half of the users.
SearchResponse play_history(const std::string& db, std::size_t providers) {
  const Time now = text::now();
  // In memory, so that a slow disk is not waited for at each rating.
  Simulation simulation(":memory:", 1, Taste::returning, now - days(42), now, nullptr, providers);
  Engine& engine = simulation.engine();
  notice(
      fmt::format("Made a synthetic marketplace of {} providers in Cali. Simulating six weeks of customers…",
                  grouped(providers)));
  simulation.run(6000, days(21), kUsers);
  const TrainReport training = train(engine);
  notice(fmt::format("Trained on {} simulated searches: {}.", grouped(training.searches), training.verdict));
  if (training.model) {
    start_experiment(
        engine,
        {.name = "model-against-formula",
         .variants = {{{"control", "{}"},
                       {"model", fmt::format(R"({{"learning":{{"model":{}}}}})", *training.model)}}}});
  }
  simulation.run(6000, days(21), kUsers);
  if (training.model)
    notice("Tested it on half of the simulated users. The verdict: " +
           evaluate_experiment(engine, "model-against-formula").verdict + ".");
  add_misses(engine);
  engine.backup(db);
  return engine.search({.near = {3.4516, -76.532},
                        .text = "se me tapó el baño",
                        .widen = true,
                        .limit = 5,
                        .explain = true,
                        .log = false});
}

struct ScratchFolder {
  ScratchFolder() {
    if (mkdtemp(path.data()) == nullptr) throw Error("no_scratch_folder", {{"path", path}});
  }
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  std::string path = std::filesystem::temp_directory_path() / "cerca-demo-XXXXXX";
};

int run_demo(const Arguments& arguments) {
  const ScratchFolder scratch;
  const std::string db = arguments.text("--keep", scratch.path + "/demo.db");
  if (store_exists(db)) throw Error("demo_store_exists", {{"store", without_passwords(db)}});
  const SearchResponse response =
      play_history(db, static_cast<std::size_t>(arguments.integer("--providers", 5000, 100, 3'000'000)));
  if (arguments.wants_json()) {
    print_json(response);
  } else {
    print("\n$ cerca search --near 3.4516,-76.532 --widen --limit 5 --explain se me tapó el baño");
    print_search(response);
  }
  // With nobody at a terminal to stop a server, it would hang the script that ran it.
  if (!arguments.has("--port") && isatty(STDOUT_FILENO) == 0) {
    notice("\nAdd --port 8080 to serve its console; on a terminal, that is the default.");
    return 0;
  }
  notice("\nOpen the address below for the console. Ctrl-C stops it.");
  return serve_command().run(Arguments({{"--db", {db}}, {"--port", {arguments.text("--port", "8080")}}}));
}

}  // namespace

Command demo_command() {
  return {"demo",
          "Build a synthetic marketplace in Cali, learn from it, and serve its console",
          "cerca demo --keep demo.db",
          {{"--providers", "N", "How many to make (5000)"},
           {"--keep", "FILE", "Keep it in a new store"},
           {"--port", "N", "Serve on this port (8080, and only on a terminal)"}},
          run_demo};
}

}  // namespace cerca::cli
