#pragma once

#include "index/traversal.h"
#include "search/view.h"

namespace cerca::search {

// A request, resolved against a view.
struct Plan {
  index::Query query;
  // If a filter on ids leaves only a few who could be candidates, these. They need no walk.
  std::optional<std::vector<const index::IndexedProvider*>> few;
};

// What typed words ask for that no field of a request can say.
struct Refinements {
  std::optional<index::WordFilter> words;
  std::optional<hours::Window> window;
  bool puts_gated_last = false;
  bool seeks_nobody = false;
};

const Signals& weights_of(const config::Config& config, Sort sort);

// It does not read the request's words. Overwrites all that an earlier call with the same view and request
// set.
void make_plan(const View& view, const SearchRequest& request, Time now, double radius_km, Plan& plan);
void refine(const Refinements& refinements, Plan& plan);

// The same candidates out to another radius, by distance alone.
Plan nearest_first(Plan plan, double radius_km);

// The formula's best `depth` providers.
index::Hits best_by_formula(const View& view, const Plan& plan, std::size_t depth);

// Every candidate listing, unscored.
void for_each_candidate(const View& view, const Plan& plan, const index::BatchVisitor& visit);

// A query for all that matches `rule`, anywhere, whatever its provider's own radius.
index::Query query_everywhere(const View& view, index::FitRule rule);

// The vocabulary still has the names of trades that nobody offers any more. Either id may be kNoId.
bool is_offered(const View& view, index::Id category, index::Id trade);
// With no subcategory, any of the category will do.
bool is_offered(const View& view, std::string_view category, std::string_view subcategory);

}  // namespace cerca::search
