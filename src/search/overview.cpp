
#include <algorithm>

#include "search/search.h"

namespace cerca::search {

Overview overview(const View& view) {
  const index::Trades& trades = view.index.trades();
  std::vector<std::size_t> by_trade(trades.all().size());
  std::unordered_map<Cell, std::size_t> by_cell;
  // A sample finds a busy cell as well as a count would.
  const std::size_t sampling = view.index.provider_count / 5000 + 1;
  std::size_t seen = 0;
  index::for_each_candidate(view.index, query_everywhere(view, {.fit = 1}),
                            [&](std::span<const index::Hit> hits) {
                              for (const index::Hit& hit : hits) {
                                ++by_trade[view.index.spelling_of(*hit.listing).trade];
                                if (seen++ % sampling == 0)
                                  ++by_cell[geo::cell_at(geo::to_place(hit.listing->point), kLogResolution)];
                              }
                            });

  Overview result;
  result.categories.resize(trades.categories().size());
  for (std::size_t id = 0; id < by_trade.size(); ++id) {
    const index::Trade& trade = trades.all()[id];
    CategoryOverview& category = result.categories[trade.category];
    category.name = trades.categories()[trade.category];
    category.listings += by_trade[id];
    const std::string& subcategory = trades.subcategories()[trade.subcategory];
    if (by_trade[id] > 0 && !subcategory.empty())
      category.subcategories.emplace_back(subcategory, by_trade[id]);
  }
  std::erase_if(result.categories, [](const CategoryOverview& category) { return category.listings == 0; });
  // Ties go by name, since ids differ with what each server has seen.
  std::ranges::sort(result.categories, [](const CategoryOverview& a, const CategoryOverview& b) {
    return std::tie(b.listings, a.name) < std::tie(a.listings, b.name);
  });
  for (CategoryOverview& category : result.categories)
    std::ranges::sort(category.subcategories, [](const auto& a, const auto& b) {
      return std::tie(b.second, a.first) < std::tie(a.second, b.first);
    });
  if (!by_cell.empty())
    result.center = center_of(std::ranges::max_element(by_cell, {}, [](const auto& entry) {
                                return std::pair(entry.second, entry.first);
                              })->first);
  return result;
}

}  // namespace cerca::search
