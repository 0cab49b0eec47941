#include <fmt/format.h>

#include <climits>

#include "api/names.h"
#include "cerca/simulation.h"
#include "cerca/store.h"
#include "cli/command.h"
#include "cli/output.h"
#include "text/time.h"

namespace cerca::cli {
namespace {

int run_simulate(const Arguments& arguments) {
  const auto taste =
      as_usage([&] { return api::kTasteNames.parse(arguments.text("--taste", "thrifty"), "--taste"); });
  const auto searches = static_cast<std::size_t>(arguments.integer("--searches", 3000, 1, 100'000'000));
  const auto users = static_cast<std::size_t>(arguments.integer(
      "--users", static_cast<int>(searches / (comes_back(taste) ? 12 : 2) + 1), 1, 100'000'000));
  const auto seed = static_cast<std::uint64_t>(arguments.integer("--seed", 1, 0, INT_MAX));
  const std::string db = arguments.text("--into", arguments.db());
  const std::optional<Engine> original =
      arguments.has("--into") ? std::optional(arguments.open_to_read()) : std::nullopt;
  // A new store gets weeks of history; in one that has some, the customers come now.
  const std::chrono::days past(store_exists(db) ? 0 : 28);
  const Time now = text::now();
  Simulation simulation(db, seed, taste, now - past, now, original ? &*original : nullptr);
  const Traffic traffic = simulation.run(searches, past, users);
  const Forecast forecast = simulation.forecast(300);
  if (arguments.wants_json()) {
    print_json([&](json::Writer& out) {
      out.field("simulated", true);
      for (const auto& [name, count] : {std::pair{"searches", traffic.searches},
                                        {"clicks", traffic.clicks},
                                        {"contacts", traffic.contacts},
                                        {"hires", traffic.hires}})
        out.field(name, count);
      out.key("hires_per_100_searches").object([&] {
        for (const auto& [name, hires] :
             {std::pair{"formula", forecast.formula}, {"served", forecast.served}, {"best", forecast.best}})
          out.field(name, hires);
      });
    });
    return 0;
  }
  print(fmt::format("Simulated {} searches in {}: {} clicks, {} contacts and {} hires.",
                    grouped(traffic.searches), without_passwords(db), grouped(traffic.clicks),
                    grouped(traffic.contacts), grouped(traffic.hires)));
  print(
      fmt::format("Simulated hires in 100 searches: {:.1f} by the formula, {:.1f} as now served, and {:.1f} "
                  "in the best order.",
                  forecast.formula, forecast.served, forecast.best));
  return 0;
}

}  // namespace

Command simulate_command() {
  return {"simulate",
          "Run synthetic customers through a store of their own",
          "cerca simulate --db trial.db --searches 3000",
          {{"--into", "FILE", "Run them in this new store, on a copy of --db's providers"},
           {"--searches", "N", "How many (3000)"},
           {"--users", "N", "Among how many users (half as many, or a twelfth if they come back)"},
           {"--taste", "TASTE",
            "thrifty, careful, interacting, neighborly, exacting, formula or position; or, of those who come "
            "back, returning or seasoned"},
           {"--seed", "N", "The same seed gives the same customers (1)"}},
          run_simulate};
}

}  // namespace cerca::cli
