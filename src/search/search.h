#pragma once

#include "search/plan.h"

namespace cerca::search {

// `secret` signs cursors.
SearchResponse search(const View& view, const SearchRequest& request, Time now, std::string_view secret);

// Trades that start with a prefix and that someone serves near the user.
std::vector<Suggestion> suggest(const View& view, const SuggestRequest& request);

// Where an active provider stands in a search.
Diagnosis diagnose(const View& view, const index::Card& card, const SearchRequest& request, Time now);

ReferencePrice reference_price(const View& view, const PriceRequest& request);

// The parts of a search that the others share.

// The request's first page: its plan, after any widening, and at least `depth` of its ranking.
std::pair<Plan, index::Hits> first_page(const View& view, const SearchRequest& request, Time now,
                                        std::size_t depth);
void describe(const View& view, const Plan& plan, const SearchRequest& request, const index::Hit& hit,
              SearchResult& result);
Facets count_facets(const View& view, const Plan& plan);
// What the user should know of a first page: why it is empty, or that it is not of the trade asked for.
std::optional<Notice> notice_for(const View& view, const Plan& plan, const SearchRequest& request,
                                 std::span<const index::Hit> page);
std::optional<Notice> unknown_trade(const View& view, std::string_view category,
                                    std::string_view subcategory);

}  // namespace cerca::search
