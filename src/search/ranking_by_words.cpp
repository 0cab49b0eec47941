// What a ranking does for a request with words: which intents it keeps, how far it seeks a name, and whom it
// lifts.
#include <algorithm>

#include "search/ranking.h"

namespace cerca::search {
namespace {

using Answer = Interpretation::Answer;

// Those of the trade sought, and then any others who have a word for it in their name.
std::vector<Plan> plans_for_lifting(const Plan& plain, const Interpretation& words,
                                    const config::Config& config) {
  std::vector<Plan> plans(1, plain);
  index::Query& own = plans[0].query;
  erase_if(own.rules, [](const index::FitRule& rule) { return rule.match == Match::related; });
  own.words = words.word_filter();
  own.words->skips_gated = true;
  if (words.request.strict) return plans;

  plans.push_back(plans[0]);
  index::Query& others = plans[1].query;
  others.rules.push_back(
      {.fit = config.same_category_fit > 0 ? config.same_category_fit : config.same_subcategory_fit});
  others.words->needs_trade_in_name = true;
  return plans;
}

}  // namespace

void Ranking::find_by_words(const Retrieval& retrieval) {
  if (retrieval.pinned != nullptr) {
    find_with(retrieval, retrieval.pinned->choices);
  } else if (!find_with_most_intents(retrieval, false) &&
             interpretation->answer == Answer::matches_within_trade) {
    find_with_most_intents(retrieval, true);
  }
}

// An intent that would leave nobody is not applied. Returns whether anyone was found.
bool Ranking::find_with_most_intents(const Retrieval& retrieval, bool leaves_words_out) {
  using enum Intent::Kind;
  const std::uint8_t applicable = interpretation->applicable_intents();
  if (find_with(retrieval, {applicable, leaves_words_out})) return true;
  std::uint8_t kept = applicable & (WordChoices::bit_of(cheap) | WordChoices::bit_of(best));
  if (kept == applicable) return false;
  for (const Intent::Kind kind : {place, max_price, when, now}) {
    const std::uint8_t more = kept | (applicable & WordChoices::bit_of(kind));
    if (more != kept && more != applicable && find_with(retrieval, {more, leaves_words_out})) kept = more;
  }
  return find_with(retrieval, {kept, leaves_words_out});
}

bool Ranking::find_with(const Retrieval& retrieval, WordChoices choices) {
  interpretation->choose(choices);
  find(retrieval);
  if (plan.query.words && retrieval.pinned == nullptr &&
      is_name_only_farther({&plan, 1}, {hits.data(), hits.size()}))
    retrieve(retrieval, view.config->widen_max_km);
  lifted.clear();
  if (interpretation->answer == Answer::trade_with_matches_first && request.sort == Sort::relevance)
    find_lifted();
  if (interpretation->has_rare_trade) find_of_rare_trade();
  return !hits.empty() || !lifted.empty();
}

// Whether someone's name has every distinctive word, but only beyond the plans' radius.
bool Ranking::is_name_only_farther(std::span<const Plan> plans, std::span<const index::Hit> found) const {
  const double radius_km = plans[0].query.formula.radius_km;
  const index::WordSearch& search = *interpretation->search;
  const auto has_whole_name = [&](const index::Hit& hit) {
    return hit.match == Match::name &&
           (search.roles().distinctive & ~search.evidence_of(*hit.provider).in_name.at_all) == 0;
  };
  if (radius_km >= view.config->widen_max_km || std::ranges::any_of(found, has_whole_name) ||
      !search.may_find_whole_name())
    return false;
  double nearest_km = index::kInfinity;
  for (const Plan& each : plans) {
    Plan named = nearest_first(each, view.config->widen_max_km);
    named.query.words->needs_whole_name = true;
    for (const index::Hit& hit : best_by_formula(view, named, 1))
      nearest_km = std::min(nearest_km, hit.distance_km);
  }
  return nearest_km > radius_km && nearest_km != index::kInfinity;
}

void Ranking::find_lifted() {
  std::vector<Plan> plans = plans_for_lifting(plan, *interpretation, *view.config);
  const auto find_best = [&] {
    index::Hits best;
    index::TopK top(kMostLifted, plan.query.order, best);
    top.expect_repeats();
    for (const Plan& each : plans) {
      for (const index::Hit& hit : best_by_formula(view, each, kMostLifted)) top.offer(hit);
    }
    lifted.assign_range(best);
  };
  find_best();
  if (!is_name_only_farther(plans, lifted)) return;
  for (Plan& each : plans) each.query.formula.radius_km = view.config->widen_max_km;
  find_best();
}

void Ranking::find_of_rare_trade() {
  const Meaning& trade = *interpretation->understood.trade;
  const index::Trades& trades = view.index.trades();
  const index::Id category = trades.categories().find(trade.category);
  Plan own = plan;
  own.query.words.reset();
  own.query.rules = {{category,
                      trade.subcategory.empty() ? index::kNoId : trades.find(category, trade.subcategory),
                      view.config->same_subcategory_fit, Match::exact}};
  lifted.assign_range(best_by_formula(view, own, kMostLifted));
}

void Ranking::put_lifted_first() {
  erase_if(hits, [&](const index::Hit& hit) {
    return std::ranges::contains(lifted, hit.provider, &index::Hit::provider);
  });
  hits.insert(hits.begin(), lifted.begin(), lifted.end());
  if (request.sort != Sort::relevance)
    std::ranges::sort(
        hits, [&](const index::Hit& a, const index::Hit& b) { return ranks_before(a, b, plan.query.order); });
}

}  // namespace cerca::search
