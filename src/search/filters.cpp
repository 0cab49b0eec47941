#include "search/filters.h"

#include <limits>

#include "search/filter_terms.h"

namespace cerca::search {

using index::in_range;
using index::kInfinity;
using index::NumberSlot;
using Rule = Diagnosis::Rule;

index::Predicate filters_of(const Fields& fields, const SearchRequest& request, Time now,
                            std::optional<std::vector<std::string>>& only_ids) {
  std::vector<index::Predicate> terms;
  if (!request.filter.empty()) {
    FilterTerms resolved = resolve_filter(request.filter, fields, now);
    terms = std::move(resolved.terms);
    only_ids = std::move(resolved.only_ids);
  }
  const auto add = [&](Rule rule, index::Predicate term) { terms.emplace_back(std::move(term)).rule = rule; };
  if (!request.exclude.empty()) add(Rule::excluded, negation_of(index::has_id_in(request.exclude)));
  if (request.min_rating > 0)
    add(Rule::min_rating, in_range(NumberSlot::rating, *request.min_rating, kInfinity));
  if (request.min_price || request.max_price)
    add(Rule::price,
        in_range(NumberSlot::price, request.min_price.value_or(0), request.max_price.value_or(kInfinity)));
  for (const std::string& tag : request.tags) {
    constexpr index::IndexedField kTags = index::built_in_field("tags");
    if (!fields.may_see(kTags, tag)) throw Error("tag_not_public", {{"field", "tags"}, {"value", tag}});
    add(Rule::tags, has_name(fields.index, *kTags.names, {&tag, 1}));
  }
  if (request.available) {
    add(Rule::available, in_range(NumberSlot::availability, std::numeric_limits<double>::denorm_min(), 1));
    add(Rule::available, index::is_open());
  }
  return index::all_of(std::move(terms));
}

index::Order order_of(const Fields& fields, const SearchRequest& request) {
  using By = index::Order::By;
  if (request.sort == Sort::nearest) return {By::distance};
  if (request.sort == Sort::cheapest) return {By::number, NumberSlot::price};
  if (request.sort < Sort::ascending) return {};
  const index::IndexedField& field = fields.find(request.sort_field, "sort");
  if (!field.number) throw Error("field_has_no_order", {{"field", "sort"}, {"name", field.name}});
  return {By::number, *field.number, request.sort == Sort::descending};
}

std::string explain_filter(const index::Predicate& term, const index::IndexedProvider& provider) {
  switch (term.rule) {
    case Rule::excluded: return "the request excludes it by id";
    case Rule::min_rating:
      return provider.reputation->history.count == 0 ? "it is unrated, and the search has min_rating"
                                                     : "its rating is below min_rating";
    case Rule::price: return "it has no price within min_price and max_price";
    case Rule::tags: return "it lacks one of the tags asked for";
    case Rule::available: return "it is closed or unavailable at that time";
    default: return "it fails this term of the filter: " + std::string(term.source);
  }
}

}  // namespace cerca::search
