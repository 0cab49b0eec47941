#include <fmt/format.h>

#include "api/learning.h"
#include "cli/command.h"
#include "cli/output.h"

namespace cerca::cli {
namespace {

void print_calibration(const Calibration& calibration) {
  const auto& [simulated, affinities, half_life, stars, patch] = calibration;
  TextTable table({simulated ? "From simulated customers" : "Setting", ">Estimate", "95% interval", "From"});
  const auto add = [&](const std::string& name, const Estimated& e, const std::string& from) {
    table.add({name, fmt::format("{:.2f}", e.value), fmt::format("{:.2f} to {:.2f}", e.low, e.high), from});
  };
  for (const AffinityEstimate& pair : affinities.pairs) {
    if (pair.is_clear)
      add(fmt::format("affinity of {} and {}", pair.categories[0], pair.categories[1]), pair.affinity,
          grouped(pair.users) + " users");
  }
  if (half_life.hours)
    add("half-life, in hours", *half_life.hours, grouped(half_life.searches) + " searches");
  for (std::size_t star = 1; stars.values && star < 4; ++star)
    add(fmt::format("value of {} stars", star + 1), (*stars.values)[star],
        grouped(stars.occasions) + " occasions");
  if (patch != "{}") table.print();
  for (const auto& [name, missing] : {std::pair{"Affinities need", affinities.missing},
                                      {"The half-life needs", half_life.missing},
                                      {"The stars' values need", stars.missing}}) {
    if (!missing.empty()) print(fmt::format("{} {}.", name, missing));
  }
  print("\n" + patch);
}

int run_calibrate(const Arguments& arguments) {
  Engine engine = arguments.open_to_read();
  const std::int64_t version = engine.config().version;
  const Calibration calibration = calibrate(engine);
  arguments.wants_json() ? print_json(calibration) : print_calibration(calibration);
  if (calibration.patch == "{}") {
    notice("There is nothing to propose yet, and nothing was changed.");
  } else if (arguments.has("--apply")) {
    notice(fmt::format("Applied: the configuration is now version {}.",
                       engine.configure({.json = calibration.patch, .if_version = version}).version));
  } else {
    notice("Nothing was changed. Add --apply to save this patch.");
  }
  return 0;
}

}  // namespace

Command calibrate_command() {
  return {"calibrate",
          "Estimate affinities, the half-life and the stars' values from the log",
          "cerca calibrate --apply",
          {{"--apply", "", "Save the patch that it proposes"}},
          run_calibrate};
}

}  // namespace cerca::cli
