#include "search/filters.h"

#include "search/visibility.h"

#include <limits>

namespace cerca::search {

using index::in_range;
using index::kInfinity;
using Rule = Diagnosis::Rule;
using schema::field_named;

index::Predicate filters_of(const View& view, const SearchRequest& request) {
  std::vector<index::Predicate> terms;
  const auto add = [&](Rule rule, index::Predicate term) { terms.emplace_back(std::move(term)).rule = rule; };
  if (!request.exclude.empty()) add(Rule::excluded, negation_of(index::has_id_in(request.exclude)));
  if (request.min_rating > 0)
    add(Rule::min_rating, in_range(field_named("rating"), *request.min_rating, kInfinity));
  if (request.min_price || request.max_price)
    add(Rule::price,
        in_range(field_named("price"), request.min_price.value_or(0), request.max_price.value_or(kInfinity)));
  for (const std::string& tag : request.tags) {
    if (request.public_only && !is_public(field_named("tags"), tag, view.config->privacy))
      throw Error("tag_not_public", {{"field", "tags"}, {"value", tag}});
    add(Rule::tags, has_name(view.index, field_named("tags"), tag));
  }
  if (request.available) {
    add(Rule::available, in_range(field_named("availability"), std::numeric_limits<double>::denorm_min(), 1));
    add(Rule::available, index::is_open());
  }
  return index::all_of(std::move(terms));
}

std::string_view explain_filter(Rule rule, const index::IndexedProvider& provider) {
  switch (rule) {
    case Rule::excluded: return "the request excludes it by id";
    case Rule::min_rating:
      return provider.reputation->history.count == 0 ? "it is unrated, and the search has min_rating"
                                                     : "its rating is below min_rating";
    case Rule::price: return "it has no price within min_price and max_price";
    case Rule::tags: return "it lacks one of the tags asked for";
    case Rule::available: return "it is closed or unavailable at that time";
    default: return "it does not pass the search's filters";
  }
}

}  // namespace cerca::search
