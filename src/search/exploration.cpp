// A cautious estimate keeps the unrated off the first page, so they stay unrated. Here each of the
// best-placed newcomers gets a reputation drawn from its posterior, and the best by that draw takes one slot.
#include <algorithm>
#include <random>

#include "search/ranking.h"

namespace cerca::search {

std::optional<index::Hit> Ranking::draw_newcomer(std::uint64_t seed,
                                                 std::span<const index::Card* const> shown) const {
  Plan newcomers = plan;
  newcomers.query.filters.newcomers = true;
  erase_if(newcomers.query.rules, [](const index::FitRule& rule) { return rule.match != Match::exact; });
  index::Hits eligible = best_by_formula(view, newcomers, view.config->exploration_candidates);
  erase_if(eligible, [&](const index::Hit& hit) {
    return hit.card->standing->reputation.gate < 1 || hit.signals.availability == 0 ||
           std::ranges::contains(shown, hit.card);
  });
  if (eligible.empty()) return std::nullopt;

  index::Hits drawn = eligible;
  std::minstd_rand random(seed);
  for (index::Hit& hit : drawn) {
    const stats::Reputation& posterior = hit.card->standing->reputation;
    const double successes = std::gamma_distribution(posterior.alpha)(random);
    const double failures = std::gamma_distribution(posterior.beta)(random);
    hit.signals.reputation = successes > 0 ? successes / (successes + failures) : 0;
  }
  index::score(plan.query.formula, drawn);
  return eligible[static_cast<std::size_t>(std::ranges::max_element(drawn, {}, &index::Hit::score) -
                                           drawn.begin())];
}

}  // namespace cerca::search
