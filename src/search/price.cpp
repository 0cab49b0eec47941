#include <algorithm>
#include <utility>

#include "cerca/error.h"
#include "search/search.h"
#include "text/check.h"
#include "text/fold.h"
#include "text/locale.h"
#include "threads/work_limit.h"

namespace cerca::search {
namespace {

index::Query priced_listings(const View& view, index::Id trade) {
  index::Query query = query_everywhere(view, {.trade = trade, .fit = 1});
  query.filter = index::in_range(index::NumberSlot::price, 0, index::kInfinity);
  return query;
}

std::vector<stats::Offer> lowest_offers(const View& view, const index::Query& query) {
  std::vector<stats::Offer> offers;
  std::vector<std::pair<const index::IndexedProvider*, double>> of_several;
  index::for_each_candidate(view.index, query, [&](std::span<const index::Hit> hits) {
    for (const index::Hit& hit : hits) {
      if (hit.provider->listings().size() == 1) {
        offers.push_back({hit.listing->price, hit.provider->reputation->history.count});
      } else {
        of_several.emplace_back(hit.provider, hit.listing->price);
      }
    }
  });
  threads::spend(4 * (offers.size() + of_several.size()));  // For the statistics that follow.
  std::ranges::sort(of_several);
  for (const index::IndexedProvider* last = nullptr; const auto& [provider, price] : of_several) {
    if (std::exchange(last, provider) != provider)
      offers.push_back({price, provider->reputation->history.count});
  }
  return offers;
}

// An estimate is known to about a tenth of its spread, and shows no more digits than that. It keeps two.
double rounded(double estimate, double spread) {
  if (spread <= 0 || estimate <= 0) return estimate;
  const double step = std::pow(10, std::floor(std::log10(std::min(spread, estimate))) - 1);
  return std::round(estimate / step) * step;
}

std::string label_of(const ReferencePrice& price, const config::Market& market) {
  const auto money = [&](double amount) {
    return text::format_money(amount, market.currency, market.locale);
  };
  const bool in_spanish = text::fold(market.locale).starts_with("es");
  if (!price.mean) return in_spanish ? "Sin precios" : "No prices";
  if (price.economy)
    return (in_spanish ? "Económico: " : "Economy: ") + money(*price.economy) +
           " / Premium: " + money(*price.premium);
  if (!price.interval)
    return money(rounded(*price.mean, price.histogram.back().to - price.histogram.front().from));
  const double width = price.interval->high - price.interval->low;
  const std::string low = money(rounded(price.interval->low, width));
  const std::string high = money(rounded(price.interval->high, width));
  return low == high ? low : low + " – " + high;
}

ReferencePrice price_of_trade(const View& view, index::Id trade, const PriceRequest& request) {
  const std::uint64_t stamp = (*view.index.price_stamps)[trade];
  index::Query query = priced_listings(view, trade);
  if (request.near) {
    query.origin = geo::to_point(*request.near);
    query.formula.radius_km = request.radius_km.value_or(view.config->radius_km);
  } else if (auto known = view.cache->find_price(trade, stamp)) {
    return *std::move(known);
  }
  ReferencePrice price = stats::reference_price(lowest_offers(view, query), view.config->price);
  price.label = label_of(price, view.config->market);
  if (!request.near) view.cache->keep_price(trade, stamp, price);
  return price;
}

}  // namespace

std::size_t refresh_mean_price(View& view, index::Id trade) {
  const ReferencePrice price =
      stats::reference_price(lowest_offers(view, priced_listings(view, trade)), view.config->price);
  view.mean_prices.edit()[trade] = {(*view.index.price_stamps)[trade], price.mean.value_or(NAN)};
  return price.count + 1;
}

void fill_mean_prices(View& view) {
  view.mean_prices.edit().resize(view.index.price_stamps->size());
  for (index::Id trade = 0; trade < view.mean_prices->size(); ++trade) refresh_mean_price(view, trade);
}

ReferencePrice reference_price(const View& view, const PriceRequest& request) {
  check_request({.near = request.near.value_or(Place()),
                 .category = request.category,
                 .subcategory = request.subcategory,
                 .radius_km = request.radius_km});
  if (request.category.empty()) throw Error("required", {{"field", "category"}});
  if (request.radius_km && !request.near) throw Error("radius_needs_place", {{"field", "radius_km"}});
  if (const auto unknown = unknown_trade(view, request.category, request.subcategory))
    throw Error(unknown->error);
  const index::Trades& trades = view.index.trades();
  const index::Id category = trades.categories().find(request.category);
  const index::Id trade = trades.find(category, request.subcategory);
  ReferencePrice price = trade == index::kNoId ? ReferencePrice() : price_of_trade(view, trade, request);
  const bool has_subcategories = trades.count_in(category) > (trade == index::kNoId ? 0 : 1);
  if (request.subcategory.empty() && price.count == 0 && has_subcategories)
    throw Error("price_needs_subcategory", {{"field", "subcategory"}});
  if (!request.histogram) price.histogram.clear();
  return price;
}

}  // namespace cerca::search
