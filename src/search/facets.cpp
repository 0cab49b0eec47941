#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <utility>

#include "search/search.h"

namespace cerca::search {
namespace {

// 0, 1, 2, 5, 10, 20, 50…: round numbers in any currency.
constexpr auto kPriceEdges = [] {
  std::array<double, 50> edges{0, 1, 2, 5};
  for (std::size_t i = 4; i < edges.size(); ++i) edges[i] = edges[i - 3] * 10;
  return edges;
}();
constexpr std::array<double, 6> kRatingEdges{1, 2, 3, 4, 4.5, 5};

// A binary search with no branch, since each would be a toss-up.
template <std::size_t kSize>
std::size_t band_of(const std::array<double, kSize>& edges, double value) {
  std::size_t band = 0;
  for (std::size_t left = kSize - 1; left > 1; left -= left / 2)
    band += edges[band + left / 2] <= value ? left / 2 : 0;
  return band;
}

// Counts providers by group, each once in a group however many of its listings are there.
class Tally {
 public:
  explicit Tally(std::size_t groups) : counts_(groups), last_counted_(groups) {}

  void add(std::size_t group, const index::Card* card) {
    if (std::exchange(last_counted_[group], card) != card) ++counts_[group];
  }
  std::size_t operator[](std::size_t group) const { return counts_[group]; }

  std::vector<NamedCount> by_name(const index::Names& names) const {
    std::vector<NamedCount> counts;
    for (index::Id id = 0; id < counts_.size(); ++id) {
      if (counts_[id] > 0 && !names[id].empty()) counts.push_back({names[id], counts_[id]});
    }
    std::ranges::sort(counts, [](const auto& a, const auto& b) {
      return std::tie(b.providers, a.name) < std::tie(a.providers, b.name);
    });
    return counts;
  }

  std::vector<Band> by_band(std::span<const double> edges) const {
    std::vector<Band> bands;
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
      if (counts_[i] > 0) bands.push_back({edges[i], edges[i + 1], counts_[i]});
    }
    return bands;
  }

 private:
  std::vector<std::size_t> counts_;
  std::vector<const index::Card*> last_counted_;
};

}  // namespace

Facets count_facets(const View& view, const Plan& plan) {
  const index::Trades& trades = view.index.trades();
  Tally all(1);
  Tally subcategories(trades.subcategories().size());
  Tally tags(view.index.vocabulary.tags->size());
  // The last group of each is for those with no price or rating.
  Tally prices(kPriceEdges.size());
  Tally ratings(kRatingEdges.size());
  const auto count = [&](const index::Card* card, const index::Entry& entry) {
    const stats::History& history = card->standing->history;
    all.add(0, card);
    subcategories.add(trades.all()[trades.spelling(entry.spelling).trade].subcategory, card);
    for (const index::Id tag : card->tags()) tags.add(tag, card);
    prices.add(entry.price == index::kInfinity ? kPriceEdges.size() - 1 : band_of(kPriceEdges, entry.price),
               card);
    ratings.add(history.count == 0 ? kRatingEdges.size() - 1 : band_of(kRatingEdges, history.mean), card);
  };

  // A tally needs one provider's listings together.
  std::vector<std::pair<const index::Card*, const index::Entry*>> of_several;
  Plan counted = plan;
  if (!plan.query.filters.available) counted.query.moment.reset();  // Hours would only change scores.
  for_each_candidate(view, counted, [&](std::span<const index::Hit> hits) {
    for (const index::Hit& hit : hits) {
      if (hit.card->entries().size() == 1) {
        count(hit.card, *hit.entry);
      } else {
        of_several.emplace_back(hit.card, hit.entry);
      }
    }
  });
  boost::sort::pdqsort_branchless(of_several.begin(), of_several.end(),
                                  [](const auto& a, const auto& b) { return a.first < b.first; });
  for (const auto& [card, entry] : of_several) count(card, *entry);

  return {all[0],
          subcategories.by_name(trades.subcategories()),
          tags.by_name(*view.index.vocabulary.tags),
          prices.by_band(kPriceEdges),
          ratings.by_band(kRatingEdges),
          prices[kPriceEdges.size() - 1],
          ratings[kRatingEdges.size() - 1]};
}

}  // namespace cerca::search
