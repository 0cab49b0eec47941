#pragma once

#include "index/traversal.h"
#include "search/view.h"

namespace cerca::search {

// A request, resolved against a view.
struct Plan {
  index::Query query;
  std::vector<const index::IndexedProvider*> named;  // If there are any, only they are candidates.
  bool has_namesakes_elsewhere = false;  // The words name providers, but none of them is a candidate.
  // If a name or a filter on ids leaves only a few who could be candidates, these. They need no walk.
  std::optional<std::vector<const index::IndexedProvider*>> few;
  std::optional<Understood> understood;

  // The trade sought: the request's, or the one its words mean.
  std::pair<std::string_view, std::string_view> trade(const SearchRequest& request) const {
    if (understood && understood->trade) return {understood->trade->category, understood->trade->subcategory};
    return {request.category, request.subcategory};
  }
};

const Signals& weights_of(const config::Config& config, Sort sort);

// Overwrites all that an earlier call with the same view and request set.
void make_plan(const View& view, const SearchRequest& request, Time now, double radius_km, Plan& plan);

// The same candidates out to another radius, by distance alone.
Plan nearest_first(Plan plan, double radius_km);

// The formula's best `depth` providers.

index::Hits best_by_formula(const View& view, const Plan& plan, std::size_t depth);

// Every candidate listing, unscored.
void for_each_candidate(const View& view, const Plan& plan, const index::BatchVisitor& visit);

// A query for all that matches `rule`, anywhere, whatever its provider's own radius.
index::Query query_everywhere(const View& view, index::FitRule rule);

}  // namespace cerca::search
