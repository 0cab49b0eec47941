#include "engine/mean_prices.h"

#include "search/search.h"

namespace cerca::engine {

void MeanPriceKeeper::update(search::View& view, const search::View* before) {
  if (before == nullptr || before->index.lineage != view.index.lineage ||
      before->config->price != view.config->price)
    return search::fill_mean_prices(view);

  view.mean_prices = before->mean_prices;
  const auto earned =
      std::max<std::int64_t>(2000, static_cast<std::int64_t>(view.index.provider_count / 400));
  allowance_ = std::min(allowance_ + earned, 10 * earned);
  const std::vector<std::uint64_t>& stamps = *view.index.price_stamps;
  const std::size_t known_trades = view.mean_prices->size();
  if (known_trades < stamps.size()) view.mean_prices.edit().resize(stamps.size());
  const std::size_t first = next_trade_;
  for (std::size_t i = 0; i < stamps.size(); ++i) {
    const auto trade = static_cast<index::Id>((first + i) % stamps.size());
    if ((*view.mean_prices)[trade].stamp == stamps[trade]) continue;
    if (trade >= known_trades) {
      search::refresh_mean_price(view, trade);
    } else if (allowance_ > 0) {
      allowance_ -= static_cast<std::int64_t>(search::refresh_mean_price(view, trade));
      next_trade_ = trade + 1;
    } else {
      lags_ = true;
    }
  }
}

}  // namespace cerca::engine
