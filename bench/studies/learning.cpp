#include <set>

#include "cerca/learning.h"
#include "cerca/log.h"
#include "studies/studies.h"

namespace cerca::studies {

using namespace std::chrono;

LearningRun learn_once(Taste taste, std::uint64_t seed, std::size_t searches, bool second_round) {
  Simulation simulation(":memory:", seed, taste, kEnd - days(6), kEnd);
  LearningRun run;
  const auto round = [&] {
    simulation.run(searches, days(3), searches / 2);
    run.promoted = train(simulation.engine(), {.promote = true, .threads = 1}).promoted || run.promoted;
    const Forecast forecast =
        simulation.forecast(taste == Taste::formula || taste == Taste::position ? 1 : 400);
    run.possible_ratio = forecast.best / forecast.formula;
    return (forecast.served - forecast.formula) / (forecast.best - forecast.formula);
  };
  run.share_of_gain = round();
  if (second_round) run.second_share_of_gain = round();
  return run;
}

std::vector<ExampleGroup> random_groups(std::size_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<float> uniform;
  std::vector<ExampleGroup> groups(count);
  for (ExampleGroup& group : groups) {
    for (std::uint32_t position = 1; position <= 20; ++position) {
      Features x{};
      std::ranges::generate(x, [&] { return uniform(random); });
      x[12] -= 0.5F;
      x[13] = std::round(x[13] * 2) - 1;
      const float liking =
          2 * (x[3] - x[0] + x[5] * x[7] - x[8] - x[11] + x[12] * x[13]) + x[4] + 3 * uniform(random) - 1;
      for (const std::size_t feature : {8, 11}) x[feature] = uniform(random) < 0.15F ? NAN : x[feature];
      group.examples.push_back({.position = position,
                                .label = static_cast<std::uint8_t>(std::clamp(liking, 0.0F, 4.0F)),
                                .first_feature = static_cast<std::uint32_t>(group.feature_values.size())});
      group.feature_values.append_range(x);
    }
  }
  return groups;
}

NewcomerRun follow_newcomers(bool explores, std::uint64_t seed, std::size_t searches) {
  constexpr days kLength(60);
  Simulation simulation(":memory:", seed, Taste::thrifty, kEnd - kLength, kEnd);
  Engine& engine = simulation.engine();
  if (explores) engine.configure({R"({"exploration": {"position": 5}})"});
  std::set<std::string> waiting;
  engine.for_each_provider([&](const Provider& provider) {
    if (rating_count(provider.stars) == 0) waiting.insert(provider.id);
  });
  const auto newcomers = static_cast<double>(waiting.size());
  NewcomerRun run{.mean_days_to_first_hire = static_cast<double>(kLength.count())};
  simulation.on_hire = [&](const SearchResult& result) {
    if (waiting.erase(result.id) == 0) return;
    run.share_hired += 1 / newcomers;
    run.mean_days_to_first_hire -= duration<double, days::period>(kEnd - engine.now()).count() / newcomers;
  };
  run.hires = simulation.run(searches, kLength, searches / 2).hires;
  return run;
}

}  // namespace cerca::studies
