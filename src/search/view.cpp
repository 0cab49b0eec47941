#include "search/view.h"

#include <algorithm>

#include "threads/scheduling.h"
#include "threads/work_limit.h"

namespace cerca::search {

namespace {

Lexicons lexicons_of(const config::Config& config, const index::Index& index) {
  const auto& phrasebook = index.text.phrasebook;
  std::shared_ptr<const words::Lexicon> catalog(phrasebook, &phrasebook->catalog);
  // A preview has another catalog than its index, and so does a view whose new index is not ready.
  if (config.words_digest != index.settings.words.config->words_digest)
    catalog = std::make_shared<words::Lexicon>(config.catalog, catalog->analyzer());

  std::vector<config::CatalogEntry> entries;
  const index::Trades& trades = index.trades();
  for (const index::Trade& trade : trades.all()) {
    config::CatalogEntry entry{trades.categories()[trade.category],
                               trades.subcategories()[trade.subcategory]};
    if (!catalog->has_trade(entry.category, entry.subcategory)) entries.push_back(std::move(entry));
  }
  // So that the order of past writes leaves no trace.
  std::ranges::sort(entries, {},
                    [](const auto& entry) { return std::tie(entry.category, entry.subcategory); });
  return {catalog, {entries, catalog->analyzer()}};
}

}  // namespace

bool is_held_out(const config::Config& config, const SearchRequest& request) {
  const double share = config.learning.holdout;
  if (share == 0 || request.user_id.empty() || !request.log || !request.preview.empty()) return false;
  const std::uint64_t draw = text::stable_hash(request.user_id, text::stable_hash("learning.holdout"));
  return static_cast<double>(draw) * 0x1p-64 < share;
}

const Lexicons& ViewCache::lexicons(const config::Config& config, const index::Index& index) {
  if (has_lexicons_) return *lexicons_;
  threads::spend(threads::kLongWork);
  std::call_once(lexicons_built_, threads::for_everyone, [&] {
    lexicons_ = lexicons_of(config, index);
    has_lexicons_ = true;
  });
  return *lexicons_;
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
