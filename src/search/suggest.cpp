#include <algorithm>

#include "search/search.h"
#include "text/check.h"

namespace cerca::search {
namespace {

SearchRequest checked_search(const SuggestRequest& request) {
  text::check_text("q", request.prefix, text::kMaxNameBytes);
  text::check_range("limit", request.limit, 1, 100);
  SearchRequest search{
      .near = request.near, .radius_km = request.radius_km, .limit = request.limit, .public_only = true};
  check_request(search);
  return search;
}

}  // namespace

std::vector<Suggestion> suggest(const View& view, const SuggestRequest& request,
                                std::span<const Meaning> sought) {
  SearchRequest probe = checked_search(request);
  probe.strict = true;
  const auto limit = static_cast<std::size_t>(request.limit);
  std::vector<Suggestion> suggestions;
  // Gives the trade as a provider spells it, if one serves it here and it is not yet suggested.
  const auto served = [&](std::string_view category, std::string_view subcategory) -> const index::Spelling* {
    probe.category = category;
    probe.subcategory = subcategory;
    const auto is_same = [&](const Suggestion& each) {
      return text::fold(each.subcategory) == text::fold(subcategory) &&
             text::fold(each.category) == text::fold(category);
    };
    Plan plan;
    make_plan(view, probe, Time(), request.radius_km.value_or(view.config->radius_km), plan);
    const std::optional<index::Hit> hit = index::first_candidate(view.index, plan.query);
    return hit && std::ranges::none_of(suggestions, is_same) ? &view.index.spelling_of(*hit->listing)
                                                             : nullptr;
  };

  for (auto trade = sought.begin(); trade != sought.end() && suggestions.size() < limit; ++trade) {
    const index::Spelling* spelling = served(trade->category, trade->subcategory);
    if (spelling == nullptr) continue;
    const std::string subcategory = trade->subcategory.empty() ? "" : spelling->subcategory;
    suggestions.push_back(
        {subcategory.empty() ? spelling->category : subcategory, spelling->category, subcategory});
  }
  const auto from_demand = std::ssize(suggestions);
  for (const words::Lexicon* lexicon : {view.lexicons().catalog.get(), &view.lexicons().uncatalogued}) {
    const std::size_t enough = suggestions.size() + limit;
    lexicon->complete(request.prefix, [&](const Suggestion& suggestion) {
      if (served(suggestion.category, suggestion.subcategory) != nullptr) suggestions.push_back(suggestion);
      return suggestions.size() < enough;
    });
  }
  const std::string prefix = text::fold_words(request.prefix);
  std::ranges::stable_sort(suggestions.begin() + from_demand, suggestions.end(), {},
                           [&](const Suggestion& each) {
                             return std::pair(!text::fold_words(each.text).starts_with(prefix),
                                              each.text != each.category && each.text != each.subcategory);
                           });
  suggestions.resize(std::min(suggestions.size(), limit));
  return suggestions;
}

std::vector<SearchResult> suggest_providers(const View& view, const SuggestRequest& request, Time now) {
  SearchRequest search = checked_search(request);
  search.text = request.prefix;
  search.prefix = true;
  if (text::trim(search.text).empty()) return {};
  const auto limit = static_cast<std::size_t>(request.limit);
  const Ranking ranking(view, search, now, limit, nullptr, false, Interpretation::As::name);
  std::vector<SearchResult> providers(std::min(limit, ranking.hits.size()));
  for (std::size_t i = 0; i < providers.size(); ++i) ranking.describe(ranking.hits[i], false, providers[i]);
  return providers;
}

}  // namespace cerca::search
