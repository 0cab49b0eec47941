#include "search/plan.h"

#include <algorithm>
#include <utility>

#include "search/filters.h"
#include "text/fold.h"

namespace cerca::search {
namespace {

using index::Id;
using index::kNoId;

void add_related(const View& view, const std::string& folded_category, index::Query& query) {
  for (const config::Affinity& affinity : view.config->related_to(folded_category)) {
    const Id category = view.index.trades().categories().find_spelling(affinity.folded_category);
    if (category != kNoId)
      query.rules.push_back({.category = category, .fit = affinity.value, .match = Match::related});
  }
}

void set_rules(const View& view, std::string_view category, std::string_view subcategory,
               const SearchRequest& request, index::Query& query) {
  const bool strict = request.strict;
  const config::Config& config = *view.config;
  const index::Trades& trades = view.index.trades();
  const auto seek = [&](Id category_id, Id trade) {
    const bool is_whole = subcategory.empty();
    if (is_whole || trade != kNoId)
      query.rules.push_back({category_id, trade, config.same_subcategory_fit, Match::exact});
    if (strict) return;
    if (!is_whole) query.rules.push_back({category_id, kNoId, config.same_category_fit, Match::category});
    if (!config.affinities.empty()) add_related(view, trades.categories().folded(category_id), query);
  };

  query.rules.clear();
  if (category.empty() && subcategory.empty()) {
    query.rules.push_back({.fit = config.same_subcategory_fit, .match = Match::exact});
  } else if (category.empty()) {
    for (const Id trade : trades.with_subcategory(subcategory)) seek(trades.all()[trade].category, trade);
    std::ranges::stable_sort(query.rules, {},
                             [](const index::FitRule& rule) { return std::pair(rule.match, -rule.fit); });
  } else if (const Id id = trades.categories().find(category); id != kNoId) {
    seek(id, subcategory.empty() ? kNoId : trades.find(id, subcategory));
  } else if (!strict) {
    add_related(view, text::fold(category), query);
  }
  erase_if(query.rules, [](const index::FitRule& rule) { return rule.fit == 0; });

  // Another job's price says nothing of this one's.
  const bool compares_prices = request.sort == Sort::cheapest && !subcategory.empty();
  for (index::FitRule& rule : query.rules) {
    if (compares_prices && rule.match != Match::exact) ++rule.tier;
    if (!config.blends_related && rule.match == Match::related) ++rule.tier;
  }
}

std::vector<const index::IndexedProvider*> active_among(const index::Index& index,
                                                        std::span<const std::string> ids) {
  std::vector<const index::IndexedProvider*> providers;
  for (const std::string& id : ids) {
    if (const index::IndexedProvider* provider = index.find(id)) providers.push_back(provider);
  }
  std::ranges::sort(providers);
  providers.erase(std::ranges::unique(providers).begin(), providers.end());
  return providers;
}

}  // namespace

const Signals& weights_of(const config::Config& config, Sort sort) {
  return config.weights[sort <= Sort::distance ? static_cast<std::size_t>(sort) : 0];
}

void make_plan(const View& view, const SearchRequest& request, Time now, double radius_km, Plan& plan) {
  const Time at = request.at.value_or(now);
  const config::Config& config = *view.config;
  index::Query& query = plan.query;
  query.origin = geo::to_point(request.near);
  query.formula = {weights_of(config, request.sort), radius_km, config.distance, config.activity};
  Fields fields(view.index, config, request.public_only);
  if (!request.filter.empty() && request.is_vouched && !request.user_id.empty()) {
    fields.hired_ids = [&] { return view.records.providers_hired_by(request.user_id); };
  }
  query.order = order_of(fields, request);
  // Nobody has been idle until next Saturday just because a search asks who is open then.
  query.at = std::min(at, now);
  std::optional<std::vector<std::string>> only_ids;
  query.filter = filters_of(fields, request, at, only_ids);
  plan.few = only_ids.transform([&](const auto& ids) { return active_among(view.index, ids); });
  if (!view.index.vocabulary.timetables->all.empty()) {
    query.moment.emplace(at, config.market.time_zone, config.market.sorted_holidays, config.soon);
    query.opens_soon_availability = config.opens_soon_availability;
  }
  if (config.rings) {
    const int resolution = view.index.settings.cell_resolution;
    query.sorted_cells = geo::disk(geo::cell_at(request.near, resolution), *config.rings);
    query.cells_reach_km = geo::disk_reach_km(resolution, *config.rings);
  }
  set_rules(view, request.category, request.subcategory, request, query);
}

void refine(const Refinements& refinements, Plan& plan) {
  index::Query& query = plan.query;
  query.words = refinements.words;
  query.order.puts_gated_last = refinements.puts_gated_last;
  if (refinements.seeks_nobody) query.rules.clear();
  if (refinements.window)
    query.filter.terms.emplace_back(index::is_open_within(*refinements.window)).rule =
        Diagnosis::Rule::available;
}

Plan nearest_first(Plan plan, double radius_km) {
  plan.query.formula.radius_km = radius_km;
  plan.query.order = {index::Order::By::distance};
  for (index::FitRule& rule : plan.query.rules) rule.tier = 0;
  if (plan.query.words) plan.query.words->ranks = false;
  return plan;
}

index::Hits best_by_formula(const View& view, const Plan& plan, std::size_t depth) {
  return plan.few ? index::best_among(view.index, plan.query, *plan.few, depth)
                  : index::best_providers(view.index, plan.query, depth);
}

void for_each_candidate(const View& view, const Plan& plan, const index::BatchVisitor& visit) {
  if (!plan.few) return index::for_each_candidate(view.index, plan.query, visit);
  visit(index::candidates_among(view.index, plan.query, *plan.few));
}

index::Query query_everywhere(const View& view, index::FitRule rule) {
  index::Query query;
  query.origin = geo::to_point({});
  query.formula = {view.config->weights[0], kMaxRadiusKm, view.config->distance, view.config->activity};
  query.rules = {rule};
  query.respects_service_radius = false;
  return query;
}

bool is_offered(const View& view, Id category, Id trade) {
  index::Query query = query_everywhere(view, {category, trade, 1});
  query.formula.weights = {};  // With all lanes tied, the walk goes straight down.
  return index::first_candidate(view.index, query).has_value();
}

bool is_offered(const View& view, std::string_view category, std::string_view subcategory) {
  const Id id = view.index.trades().categories().find(category);
  const Id trade = subcategory.empty() ? kNoId : view.index.trades().find(id, subcategory);
  return id != kNoId && (subcategory.empty() || trade != kNoId) && is_offered(view, id, trade);
}

}  // namespace cerca::search
