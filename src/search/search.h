#pragma once

#include <atomic>

#include "cerca/log.h"
#include "cerca/marketplace.h"
#include "search/ranking.h"

namespace cerca::search {

struct Context {
  Time now;
  std::string_view secret;      // Signs cursors.
  const View* rival = nullptr;  // Interleaved with the view, by team draft.
  // If set, is given the page as it was served.
  std::function<void(Impression&)> on_served;
  std::atomic<std::uint64_t>* model_failures = nullptr;
};

SearchResponse search(const View& view, const SearchRequest& request, const Context& context);

// Trades that start with a prefix and that someone serves near the user. With no prefix, `sought` go first.
std::vector<Suggestion> suggest(const View& view, const SuggestRequest& request,
                                std::span<const Meaning> sought);
// Providers whose names have all the words.
std::vector<SearchResult> suggest_providers(const View& view, const SuggestRequest& request, Time now);

// Where an active provider stands in a search.
Diagnosis diagnose(const View& view, const index::IndexedProvider& provider, const SearchRequest& request,
                   Time now);

ReferencePrice reference_price(const View& view, const PriceRequest& request);
// Returns how many prices it took, as a measure of the work.
std::size_t refresh_mean_price(View& view, index::Id trade);

// All of them, for a view that has none.
void fill_mean_prices(View& view);

Overview overview(const View& view);

// With no facet asked for, only how many providers there are.
Facets count_facets(const Ranking& ranking);

// What the user should know of a first page: why it is empty, or that it is not of the trade asked for.
std::optional<Notice> notice_for(const Ranking& ranking, const SearchRequest& asked,
                                 std::span<const SearchResult> page);
// A category or subcategory that nobody offers.
struct UnknownTrade {
  Notice notice;
  Error error;
};
std::optional<UnknownTrade> unknown_trade(const View& view, std::string_view category,
                                          std::string_view subcategory);

}  // namespace cerca::search
