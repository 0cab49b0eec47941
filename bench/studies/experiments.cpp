#include "cerca/experiments.h"

#include "analysis/scoreboard.h"
#include "studies/studies.h"

namespace cerca::studies {

double share_decided(int runs, int users, std::array<double, 2> contact_rates, bool few_search_most) {
  constexpr std::size_t kContact = 1;
  std::uniform_real_distribution uniform;
  int decided = 0;
  for (int run = 0; run < runs; ++run) {
    std::mt19937_64 random(run);
    analysis::Scoreboard board(Experiment::Kind::split);
    for (int user = 1; user <= users; ++user) {
      const std::size_t variant = random() % 2;
      // One user in fifty then makes four fifths of the searches, and has habits of their own.
      const bool is_heavy = few_search_most && random() % 50 == 0;
      const double rate = is_heavy ? uniform(random) : contact_rates[variant];
      for (int search = 0; search < (is_heavy ? 200 : 1); ++search) {
        analysis::Scoreboard::Values values;
        values[variant][kContact] = uniform(random) < rate ? 1 : 0;
        board.add(std::to_string(user), values);
      }
      if (user % 100 == 0 && board.winner(kContact)) {
        ++decided;
        break;
      }
    }
  }
  return static_cast<double>(decided) / runs;
}

std::size_t searches_to_verdict(bool interleave, std::uint64_t seed, std::size_t most) {
  Simulation simulation(":memory:", seed, Taste::careful, kEnd, kEnd);
  start_experiment(
      simulation.engine(),
      Experiment{
          .name = "e" + std::to_string(seed),
          .kind = interleave ? Experiment::Kind::interleave : Experiment::Kind::split,
          .variants = {{{"control", "{}"},
                        {"treatment", R"({"weights":{"relevance":{"distance":0.25,"reputation":0.3}}})"}}}});
  std::size_t searches = 0;
  while (searches < most &&
         evaluate_experiment(simulation.engine(), "e" + std::to_string(seed)).verdict == "undecided") {
    searches += simulation.run(std::max<std::size_t>(1000, searches / 5), {}, most).searches;
  }
  return std::min(searches, most);
}

}  // namespace cerca::studies
