// A cautious estimate keeps the unrated off the first page, so they stay unrated. Here each of the
// best-placed newcomers gets a reputation drawn from its posterior, and the best by that draw takes one slot.
#include <algorithm>
#include <random>

#include "search/ranking.h"

namespace cerca::search {

std::optional<index::Hit> Ranking::draw_newcomer(std::uint64_t seed,
                                                 std::span<const index::IndexedProvider* const> shown) const {
  Plan newcomers = plan;
  newcomers.query.filter.terms.push_back(
      index::in_range(index::NumberSlot::rating_count, 0, std::nextafter(index::kNewcomerRatings, 0.0)));
  erase_if(newcomers.query.rules, [](const index::FitRule& rule) { return rule.match != Match::exact; });
  index::Hits eligible = best_by_formula(view, newcomers, view.config->exploration_candidates);
  erase_if(eligible, [&](const index::Hit& hit) {
    return hit.is_gated() || hit.signals.availability == 0 || std::ranges::contains(shown, hit.provider);
  });
  if (eligible.empty()) return std::nullopt;

  index::Hits drawn = eligible;
  std::minstd_rand random(seed);
  for (index::Hit& hit : drawn) {
    const stats::Reputation& posterior = hit.provider->reputation->estimate;
    const double successes = std::gamma_distribution(posterior.alpha)(random);
    const double failures = std::gamma_distribution(posterior.beta)(random);
    hit.signals.reputation = successes > 0 ? successes / (successes + failures) : 0;
  }
  index::score(plan.query.formula, drawn);
  return eligible[static_cast<std::size_t>(std::ranges::max_element(drawn, {}, &index::Hit::score) -
                                           drawn.begin())];
}

}  // namespace cerca::search
