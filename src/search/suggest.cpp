

#include "search/ranking.h"
#include "search/search.h"
#include "text/check.h"

namespace cerca::search {

std::vector<Suggestion> suggest(const View& view, const SuggestRequest& request) {
  text::check_text("q", request.prefix, text::kMaxNameBytes);
  text::check_range("limit", request.limit, 1, 100);
  SearchRequest probe{
      .near = request.near, .radius_km = request.radius_km, .sort = Sort::nearest, .strict = true};
  check_request(probe);
  std::vector<Suggestion> suggestions;
  view.lexicon().complete(request.prefix, [&](const Suggestion& suggestion) {
    probe.category = suggestion.category;
    probe.subcategory = suggestion.subcategory;
    if (!Ranking(view, probe, Time(), 1).hits.empty()) suggestions.push_back(suggestion);
    return std::ssize(suggestions) < request.limit;
  });
  return suggestions;
}

}  // namespace cerca::search
