#include "stats/reference_price.h"

#include <algorithm>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <limits>

#include "stats/distributions.h"
#include "stats/quantile.h"

namespace cerca::stats {
namespace {

double weight_of(const Offer& offer) { return std::max(1.0, offer.rating_count); }

std::vector<double> prices_of(const std::vector<Offer>& offers) {
  std::vector<double> prices(offers.size());
  std::ranges::transform(offers, prices.begin(), &Offer::price);
  return prices;
}

// Prefix sums over sorted offers, from which any run's weighted median and its cost follow in O(log n).
class Runs {
 public:
  struct Medoid {
    double price;
    long double cost;
  };

  explicit Runs(const std::vector<Offer>& offers) : offers_(offers) {
    for (const Offer& offer : offers) {
      weight_.push_back(weight_.back() + weight_of(offer));
      amount_.push_back(amount_.back() + static_cast<long double>(weight_of(offer)) * offer.price);
    }
  }

  // Of two equally good medoids, the lower.
  Medoid medoid(std::ptrdiff_t begin, std::ptrdiff_t end) const {
    const auto past = std::lower_bound(weight_.begin() + begin + 1, weight_.begin() + end,
                                       (weight_[begin] + weight_[end]) / 2) -
                      weight_.begin();
    const double price = offers_[past - 1].price;
    const long double below = price * (weight_[past] - weight_[begin]) - (amount_[past] - amount_[begin]);
    const long double above = (amount_[end] - amount_[past]) - price * (weight_[end] - weight_[past]);
    return {price, below + above};
  }

 private:
  const std::vector<Offer>& offers_;
  std::vector<long double> weight_{0};
  std::vector<long double> amount_{0};
};

// On a line the best two clusters are a prefix and a suffix, so trying every cut is exact.
PriceRange two_medoids(const std::vector<Offer>& offers) {
  const Runs runs(offers);
  PriceRange best;
  long double least_cost = std::numeric_limits<long double>::infinity();
  for (std::ptrdiff_t cut = 1; cut < std::ssize(offers); ++cut) {
    if (offers[cut].price == offers[cut - 1].price) continue;
    const auto low = runs.medoid(0, cut);
    const auto high = runs.medoid(cut, std::ssize(offers));
    if (low.cost + high.cost < least_cost) {
      least_cost = low.cost + high.cost;
      best = {low.price, high.price};
    }
  }
  return best;
}

void split_if_bimodal(const std::vector<Offer>& offers, const PriceModel& model, ReferencePrice& result) {
  if (*result.cv <= model.split_cv) return;
  const PriceRange medoids = two_medoids(offers);
  const auto premium = static_cast<std::size_t>(std::ranges::count_if(
      offers, [&](const Offer& offer) { return offer.price > (medoids.low + medoids.high) / 2; }));
  if (std::min(premium, offers.size() - premium) < model.min_segment_prices) return;
  result.kind = ReferencePrice::Kind::segmented;
  result.economy = medoids.low;
  result.premium = medoids.high;
}

std::vector<Band> histogram_of(const std::vector<Offer>& offers) {
  const double least = offers.front().price;
  const double range = offers.back().price - least;
  const std::size_t count = range > 0 ? std::min<std::size_t>(20, offers.size()) : 1;
  const double width = range / static_cast<double>(count);
  std::vector<Band> bands;
  bands.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    bands.push_back({least + static_cast<double>(i) * width, least + static_cast<double>(i + 1) * width});
  for (const Offer& offer : offers) {
    ++bands[range > 0 ? std::min(count - 1, static_cast<std::size_t>((offer.price - least) / width)) : 0]
          .providers;
  }
  return bands;
}

}  // namespace

ReferencePrice reference_price(std::vector<Offer> offers, const PriceModel& model) {
  boost::sort::pdqsort_branchless(offers.begin(), offers.end(), [](const Offer& a, const Offer& b) {
    // The bits of numbers that are not negative are in their order.
    const auto bits = [](const Offer& offer) {
      return static_cast<__uint128_t>(std::bit_cast<std::uint64_t>(offer.price)) << 64 |
             std::bit_cast<std::uint64_t>(offer.rating_count);
    };
    return bits(a) < bits(b);
  });
  ReferencePrice result;
  if (offers.empty()) return result;
  if (model.outlier_ratio) {
    const double median = quantile_of(prices_of(offers), 0.5);
    result.excluded = std::erase_if(offers, [&](const Offer& offer) {
      return offer.price < median / *model.outlier_ratio || offer.price > median * *model.outlier_ratio;
    });
  }
  result.count = offers.size();

  double mean = 0;
  double weights = 0;
  double squared_weights = 0;
  for (const Offer& offer : offers) {
    weights += weight_of(offer);
    squared_weights += weight_of(offer) * weight_of(offer);
    mean += weight_of(offer) * offer.price;
  }
  result.mean = mean /= weights;
  result.histogram = histogram_of(offers);
  if (offers.size() < model.min_prices) return result;

  double squares = 0;
  for (const Offer& offer : offers) squares += weight_of(offer) * std::pow(offer.price - mean, 2);
  const auto count = static_cast<double>(offers.size());
  const double deviation = std::sqrt(squares / ((count - 1) * weights / count));
  const double n_eff = weights * weights / squared_weights;
  const double probability = (1 + model.confidence) / 2;
  const double critical = model.interval == PriceModel::Interval::student
                              ? student_quantile(std::max(1.0, n_eff - 1), probability)
                              : normal_quantile(probability);
  const double half = critical * deviation / std::sqrt(n_eff);
  const std::vector<double> prices = prices_of(offers);

  result.kind = ReferencePrice::Kind::single;
  result.cv = deviation / mean;
  result.n_eff = n_eff;
  result.interval = {mean - half, mean + half};
  if (model.clip_interval) {
    result.interval = {std::max(mean - half, prices.front()), std::min(mean + half, prices.back())};
  }
  result.typical = {quantile_of(prices, 0.25), quantile_of(prices, 0.75)};
  split_if_bimodal(offers, model, result);
  return result;
}

}  // namespace cerca::stats
