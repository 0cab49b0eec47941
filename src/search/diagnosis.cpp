// "Why am I not showing?"
#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "search/filters.h"
#include "search/highlights.h"
#include "search/search.h"

namespace cerca::search {
namespace {

using index::Hit;
using Rule = Diagnosis::Rule;

// Nothing for a filter, whose terms have rules of their own.
std::optional<Rule> rule_of(index::Exclusion exclusion) {
  switch (exclusion) {
    case index::Exclusion::trade: return Rule::trade;
    case index::Exclusion::radius: return Rule::radius;
    case index::Exclusion::service_radius: return Rule::service_radius;
    case index::Exclusion::rings: return Rule::rings;
    default: return std::nullopt;
  }
}

struct Fault {
  Rule rule = Rule::inactive;
  const index::Predicate* term = nullptr;  // If the rule is a filter's.
  double km = 0;

  // The listing that came closest to being a candidate is the one worth explaining.
  bool is_closer_than(const Fault& other) const {
    if (rule != other.rule) return rule > other.rule;
    return term != other.term ? term > other.term : km < other.km;
  }
};

// The first rule that keeps out a listing which is no candidate.
Fault first_fault(const View& view, const index::Query& query, Hit hit) {
  const std::optional<Rule> rule = rule_of(check_candidate(view.index, query, hit));
  std::optional<Fault> first =
      rule.transform([&](Rule broken) { return Fault{broken, nullptr, hit.distance_km}; });
  const index::Subject subject(view.index, *hit.provider, *hit.listing, query.moment);
  for (const index::Predicate& term : query.filter.terms) {
    if ((!first || term.rule < first->rule) && !holds(term, subject))
      first = {term.rule, &term, hit.distance_km};
  }
  return first.value();
}

Diagnosis exclusion_of(const View& view, const Plan& plan, const index::IndexedProvider& provider) {
  Fault closest;
  for (const index::IndexedListing& listing : provider.listings()) {
    const Fault fault = first_fault(view, plan.query, {.provider = &provider, .listing = &listing});
    if (fault.is_closer_than(closest)) closest = fault;
  }
  const auto [furthest, term, km] = closest;
  switch (furthest) {
    case Rule::trade: return {furthest, "none of its listings is of the trade sought, or of a related one"};
    case Rule::radius:
      return {furthest, fmt::format("it is {:.2f} km away, and the search reaches {} km", km,
                                    plan.query.formula.radius_km)};
    case Rule::service_radius:
      return {furthest, fmt::format("it is {:.2f} km away, and travels only {} km", km, provider.reach_km)};
    case Rule::rings: return {furthest, "it is outside the H3 rings that candidates.rings allows"};
    default:
      return {.excluded_by = furthest,
              .message = explain_filter(*term, provider),
              .failed_term = std::string(term->source)};
  }
}

// Nothing if the words do not keep it out.
std::optional<std::string> fault_in_words(const Ranking& ranking, const index::IndexedProvider& provider,
                                          std::span<const WordDiagnosis> words) {
  const std::optional<index::WordFilter>& filter = ranking.plan.query.words;
  if (ranking.interpretation->answer == Interpretation::Answer::nobody)
    return "the words name no trade, and none of them is one to seek a provider by";
  if (!filter || std::ranges::contains(ranking.lifted, &provider, &Hit::provider) ||
      filter->match_of(filter->search->evidence_of(provider)))
    return std::nullopt;
  std::vector<std::string> missing;
  for (const WordDiagnosis& word : words) {
    if (word.role == WordDiagnosis::Role::distinctive && word.field.empty())
      missing.push_back(text::quote(word.word));
  }
  return "its name, description, titles and text fields lack " + text::joined(missing);
}

std::size_t rank_by_formula(const Ranking& ranking, const Hit& own) {
  const Plan& plan = ranking.plan;
  std::unordered_set<const index::IndexedProvider*> ahead;
  for (const Hit& hit : ranking.lifted) {
    if (ranking.request.sort == Sort::relevance || ranks_before(hit, own, plan.query.order))
      ahead.insert(hit.provider);
  }
  std::vector<Hit> scored;
  for_each_candidate(ranking.view, plan, [&](std::span<const Hit> hits) {
    scored.assign_range(hits);
    index::score(plan.query.formula, scored);
    for (const Hit& hit : scored) {
      if (ranks_before(hit, own, plan.query.order)) ahead.insert(hit.provider);
    }
  });
  return ahead.size() + 1;
}

// Returns the name of what costs it most.
std::string_view measure_gap(const Hit& own, const Hit& last, const Signals& weights, Diagnosis& diagnosis) {
  std::pair<double, std::string_view> widest{1e-12, "nothing: equal scores go by id"};
  diagnosis.gate_gap = last.score - own.score;
  for (const auto& [name, signal] : kSignals) {
    diagnosis.gap.*signal = weights.*signal * (last.signals.*signal - own.signals.*signal);
    diagnosis.gate_gap -= diagnosis.gap.*signal;
    widest = std::max(widest, {diagnosis.gap.*signal, name});
  }
  return std::max(widest, {diagnosis.gate_gap, "the gate on low ratings"}).second;
}

Diagnosis standing_in(const Ranking& ranking, const index::IndexedProvider& provider) {
  const View& view = ranking.view;
  const Plan& plan = ranking.plan;
  const SearchRequest& request = ranking.request;
  const auto limit = static_cast<std::size_t>(request.limit);
  Diagnosis diagnosis;
  if (const auto lifted = std::ranges::find(ranking.lifted, &provider, &Hit::provider);
      lifted != ranking.lifted.end()) {
    diagnosis.rank = request.sort == Sort::relevance ? lifted - ranking.lifted.begin() + 1
                                                     : rank_by_formula(ranking, *lifted);
    diagnosis.message = fmt::format("it ranks {}, as the words match it", *diagnosis.rank);
    ranking.describe(*lifted, true, diagnosis.result.emplace());
    return diagnosis;
  }
  const index::IndexedProvider* const only[] = {&provider};
  const index::Hits own = index::best_among(view.index, plan.query, only, 1);
  if (own.empty()) return exclusion_of(view, plan, provider);

  diagnosis.rank = rank_by_formula(ranking, own[0]);
  const auto served = std::ranges::find(ranking.hits, &provider, &Hit::provider);
  ranking.describe(served != ranking.hits.end() ? *served : own[0], true, diagnosis.result.emplace());
  if (ranking.model != 0) {
    diagnosis.formula_rank = diagnosis.rank;
    if (served != ranking.hits.end()) diagnosis.rank = served - ranking.hits.begin() + 1;
  }
  diagnosis.message =
      fmt::format("it ranks {}{}", *diagnosis.rank, *diagnosis.rank <= limit ? ", on the first page" : "");
  if (ranking.model != 0) {
    diagnosis.message +=
        fmt::format("; model {} set the order of the formula's best {}, and by the formula alone it ranks {}",
                    ranking.model, view.config->learning.window, *diagnosis.formula_rank);
  }
  if (*diagnosis.rank <= limit) return diagnosis;
  const Hit& last = ranking.hits[limit - 1];
  ranking.describe(last, true, diagnosis.last_on_page.emplace());
  std::string_view cause = measure_gap(own[0], last, plan.query.formula.weights, diagnosis);
  const index::Order order = plan.query.order;
  if (order.by == index::Order::By::distance && own[0].distance_km != last.distance_km) cause = "distance";
  if (order.by == index::Order::By::number &&
      order.value_of(provider, *own[0].listing) != order.value_of(*last.provider, *last.listing))
    cause = request.sort == Sort::cheapest ? std::string_view("price") : request.sort_field;
  if (order.puts_gated_last && own[0].is_gated() != last.is_gated()) cause = "the gate on low ratings";
  if (own[0].words_rank != last.words_rank) cause = "that others match the words better";
  if (own[0].tier != last.tier) cause = "that those of the trade sought come first";
  if (diagnosis.result->model_score && own[0].tier == last.tier && own[0].words_rank == last.words_rank)
    return diagnosis;
  diagnosis.message += fmt::format("; what most keeps it off the first page is {}", cause);
  return diagnosis;
}

}  // namespace

Diagnosis diagnose(const View& view, const index::IndexedProvider& provider, const SearchRequest& request,
                   Time now) {
  check_request(request);
  const Ranking ranking(view, request, now, static_cast<std::size_t>(request.limit));
  if (!ranking.interpretation) return standing_in(ranking, provider);
  std::vector<WordDiagnosis> words = diagnose_words(view, *ranking.interpretation, provider);
  const std::optional<std::string> fault = fault_in_words(ranking, provider, words);
  Diagnosis diagnosis = fault ? Diagnosis{Rule::name, *fault} : standing_in(ranking, provider);
  diagnosis.words = std::move(words);
  return diagnosis;
}

}  // namespace cerca::search
