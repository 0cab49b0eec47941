// "Why am I not showing?"
#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "search/filters.h"
#include "search/ranking.h"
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

std::size_t rank_by_formula(const View& view, const Plan& plan, const Hit& own) {
  std::unordered_set<const index::IndexedProvider*> ahead;
  std::vector<Hit> scored;
  for_each_candidate(view, plan, [&](std::span<const Hit> hits) {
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

}  // namespace

Diagnosis diagnose(const View& view, const index::IndexedProvider& provider, const SearchRequest& request,
                   Time now) {
  check_request(request);
  const auto limit = static_cast<std::size_t>(request.limit);
  const Ranking ranking(view, request, now, limit);
  const Plan& plan = ranking.plan;
  const index::IndexedProvider* const only[] = {&provider};
  const index::Hits own = index::best_among(view.index, plan.query, only, 1);
  if (!plan.named.empty() && !std::ranges::contains(plan.named, &provider)) {
    return {Rule::name, "the words were taken for another provider's name"};
  }
  if (own.empty()) return exclusion_of(view, plan, provider);

  Diagnosis diagnosis;
  diagnosis.rank = rank_by_formula(view, plan, own[0]);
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
  if (own[0].tier != last.tier) cause = "that those of the trade sought come first";
  if (diagnosis.result->model_score && own[0].tier == last.tier) return diagnosis;
  diagnosis.message += fmt::format("; what most keeps it off the first page is {}", cause);
  return diagnosis;
}

}  // namespace cerca::search
