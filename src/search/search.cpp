#include "search/search.h"

#include <algorithm>

#include "search/cursor.h"
#include "text/check.h"

namespace cerca::search {
namespace {

std::pair<Plan, index::Hits> later_page(const View& view, const SearchRequest& request, Cursor& cursor,
                                        std::size_t depth) {
  Plan plan = make_plan(view, request, cursor.at, cursor.radius_km);
  plan.query.formula.weights = cursor.weights;
  index::Hits hits = best_by_formula(view, plan, cursor.shown.size() + depth);
  std::ranges::sort(cursor.shown);
  erase_if(hits, [&](const index::Hit& hit) {
    return std::ranges::binary_search(cursor.shown, index::fingerprint_of(hit.card->id()));
  });
  return {std::move(plan), std::move(hits)};
}

}  // namespace

std::pair<Plan, index::Hits> first_page(const View& view, const SearchRequest& request, Time now,
                                        std::size_t depth) {
  const config::Config& config = *view.config;
  for (double radius_km = request.radius_km.value_or(config.radius_km);;) {
    Plan plan = make_plan(view, request, request.at.value_or(now), radius_km);
    index::Hits hits = best_by_formula(view, plan, depth);
    const bool is_full =
        std::ssize(hits) >= request.limit || (!plan.named.empty() && hits.size() == plan.named.size());
    if (!request.widen || is_full || radius_km >= config.widen_max_km)
      return {std::move(plan), std::move(hits)};
    radius_km = std::min(2 * radius_km, config.widen_max_km);
  }
}

void describe(const View& view, const Plan& plan, const SearchRequest& request, const index::Hit& hit,
              SearchResult& result) {
  const index::Card& card = *hit.card;
  const index::Spelling& spelling = view.index.spelling_of(*hit.entry);
  const stats::History& history = card.standing->history;
  result.id = card.id();
  result.name = card.name();
  result.score = hit.score;
  result.distance_km = hit.distance_km;
  result.category = spelling.category;
  result.subcategory = spelling.subcategory;
  result.match = hit.match;
  if (hit.entry->price != index::kInfinity) result.price = hit.entry->price;
  if (history.count > 0) result.rating = history.mean;
  result.rating_count = history.count;
  if (!card.attributes().empty()) result.attributes = card.attributes();
  if (request.coordinates) result.place = geo::to_place(hit.entry->point);
  if (request.explain)
    result.explanation = {hit.signals, plan.query.formula.weights, card.standing->reputation.gate};
}

SearchResponse search(const View& view, const SearchRequest& request, Time now, std::string_view secret) {
  check_request(request);
  const auto limit = static_cast<std::size_t>(request.limit);
  const bool is_first = request.cursor.empty();
  Cursor cursor = is_first ? Cursor() : decode_cursor(request, secret);
  // One more than a page tells whether there is another.
  auto [plan, hits] =
      is_first ? first_page(view, request, now, limit + 1) : later_page(view, request, cursor, limit + 1);
  const std::span<const index::Hit> page(hits.data(), std::min(hits.size(), limit));

  SearchResponse response;
  response.radius_km = plan.query.formula.radius_km;
  response.results.reserve(page.size());
  for (const index::Hit& hit : page) describe(view, plan, request, hit, response.results.emplace_back());
  if (hits.size() > limit && cursor.shown.size() + limit <= kMaxPagingDepth) {
    cursor.at = plan.query.at;
    cursor.radius_km = response.radius_km;
    cursor.weights = plan.query.formula.weights;
    for (const index::Hit& hit : page) cursor.shown.push_back(index::fingerprint_of(hit.card->id()));
    response.next_cursor = encode_cursor(cursor, request, secret);
  }
  if (request.facets) response.facets = count_facets(view, plan);
  if (is_first) response.notice = notice_for(view, plan, request, page);
  response.understood = std::move(plan.understood);
  return response;
}

std::vector<Suggestion> suggest(const View& view, const SuggestRequest& request) {
  text::check_text("q", request.prefix, text::kMaxNameBytes);
  text::check_range("limit", request.limit, 1, 100);
  SearchRequest probe{.near = request.near, .radius_km = request.radius_km, .strict = true};
  check_request(probe);
  std::vector<Suggestion> suggestions;
  view.lexicon().complete(request.prefix, [&](const Suggestion& suggestion) {
    probe.category = suggestion.category;
    probe.subcategory = suggestion.subcategory;
    if (!first_page(view, probe, Time(), 1).second.empty()) suggestions.push_back(suggestion);
    return std::ssize(suggestions) < request.limit;
  });
  return suggestions;
}

}  // namespace cerca::search
