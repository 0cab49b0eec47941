#include "search/view.h"

#include <algorithm>

#include "threads/scheduling.h"
#include "threads/work_limit.h"

namespace cerca::search {

const words::Lexicon& ViewCache::lexicon(const config::Config& config, const index::Trades& trades) {
  if (!has_lexicon_) threads::spend(threads::kLongWork);
  std::call_once(lexicon_built_, threads::for_everyone, [&] {
    // Trades on offer go first, so they win ties; sorted, so that the order of past writes leaves no trace.
    std::vector<config::CatalogEntry> entries;
    for (const index::Trade& trade : trades.all()) {
      entries.push_back({trades.categories()[trade.category], trades.subcategories()[trade.subcategory]});
    }
    std::ranges::sort(entries, {},
                      [](const auto& entry) { return std::tie(entry.category, entry.subcategory); });
    entries.append_range(config.catalog);
    lexicon_.emplace(entries);
    has_lexicon_ = true;
  });
  return *lexicon_;
}

std::optional<ReferencePrice> ViewCache::find_price(index::Id trade, std::uint64_t stamp) {
  const std::lock_guard lock(prices_mutex_);
  const auto found = prices_.find(trade);
  if (found == prices_.end() || found->second.first != stamp) return std::nullopt;
  return found->second.second;
}

void ViewCache::keep_price(index::Id trade, std::uint64_t stamp, const ReferencePrice& price) {
  const std::lock_guard lock(prices_mutex_);
  prices_[trade] = {stamp, price};
}

}  // namespace cerca::search
