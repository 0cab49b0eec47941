#include <fmt/format.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/search_output.h"
#include "formats/responses.h"
#include "synthetic/marketplace.h"

namespace cerca::cli {
namespace {

int run_demo(const Arguments& arguments) {
  const auto count = static_cast<std::size_t>(arguments.integer("--providers", 5000, 1, 100'000'000));
  const std::string db = arguments.text("--keep", ":memory:");
  Engine engine = Engine::open(db, {.create = true});
  engine.for_each_provider([&](const Provider&) {
    throw Error(Error::Kind::conflict,
                db + " has providers already, and the demo never mixes its own with them");
  });
  engine.configure({std::string(synthetic::starter_catalog())});
  synthetic::Marketplace marketplace(1, text::now());
  engine.import([&, made = 0UZ]() mutable {
    return made++ < count ? std::optional(as_update(marketplace.next_provider())) : std::nullopt;
  });

  const SearchResponse response = engine.search(
      {.near = {3.4516, -76.532}, .text = "se me tapó el baño", .widen = true, .limit = 5, .explain = true});
  if (arguments.wants_json()) {
    print_json(response);
    return 0;
  }
  print(fmt::format("A synthetic marketplace of {} providers in Cali.\n", grouped(count)));
  print("$ cerca search --near 3.4516,-76.532 --widen --limit 5 --explain se me tapó el baño");
  print_search(response);
  if (!response.results.empty() && response.results[0].match == Match::exact) {
    print("\n$ cerca price --category plomería --subcategory destapes");
    print_price(engine.price({"plomería", "destapes"}));
  }
  if (!arguments.has("--keep"))
    print(
        "\nTo try your own searches on it: cerca demo --keep demo.db, then add --db demo.db to any command.");
  return 0;
}

}  // namespace

Command demo_command() {
  return {"demo",
          "Show cerca on a synthetic marketplace in Cali",
          "cerca demo --keep demo.db",
          {{"--providers", "N", "How many to make (5000)"}, {"--keep", "FILE", "Keep it in a new store"}},
          run_demo};
}

}  // namespace cerca::cli
