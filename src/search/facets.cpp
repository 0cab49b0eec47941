#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <utility>

#include "search/search.h"
#include "search/visibility.h"
#include "threads/work_limit.h"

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

  void add(std::size_t group, const index::IndexedProvider* provider) {
    if (std::exchange(last_counted_[group], provider) != provider) ++counts_[group];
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
  std::vector<const index::IndexedProvider*> last_counted_;
};

}  // namespace

Facets count_facets(const View& view, const Plan& plan, bool public_only) {
  const index::Trades& trades = view.index.trades();
  constexpr std::size_t kTagsSlot = index::slot_of(schema::field_named("tags"));
  const index::Names& tag_names = *view.index.vocabulary.keywords[kTagsSlot];
  threads::spend(trades.subcategories().size() + tag_names.size());
  Tally all(1);
  Tally subcategories(trades.subcategories().size());
  Tally tags(tag_names.size());
  // The last group of each is for those with no price or rating.
  Tally prices(kPriceEdges.size());
  Tally ratings(kRatingEdges.size());
  const auto count = [&](const index::IndexedProvider* provider, const index::IndexedListing& listing) {
    const stats::History& history = provider->reputation->history;
    threads::spend(provider->keywords().size() / 4);
    all.add(0, provider);
    subcategories.add(trades.all()[trades.spelling(listing.spelling).trade].subcategory, provider);
    for (const index::Keyword keyword : provider->keywords()) {
      if (slot_of(keyword) == kTagsSlot) tags.add(value_of(keyword), provider);
    }
    prices.add(
        listing.price == index::kInfinity ? kPriceEdges.size() - 1 : band_of(kPriceEdges, listing.price),
        provider);
    ratings.add(history.count == 0 ? kRatingEdges.size() - 1 : band_of(kRatingEdges, history.mean), provider);
  };

  // A tally needs one provider's listings together.
  std::vector<std::pair<const index::IndexedProvider*, const index::IndexedListing*>> of_several;
  Plan counted = plan;
  // Otherwise hours would only change scores.
  if (!plan.query.filter.uses(index::Predicate::Test::is_open)) counted.query.moment.reset();
  for_each_candidate(view, counted, [&](std::span<const index::Hit> hits) {
    for (const index::Hit& hit : hits) {
      if (hit.provider->listings().size() == 1) {
        count(hit.provider, *hit.listing);
      } else {
        of_several.emplace_back(hit.provider, hit.listing);
      }
    }
  });
  boost::sort::pdqsort_branchless(of_several.begin(), of_several.end(),
                                  [](const auto& a, const auto& b) { return a.first < b.first; });
  for (const auto& [provider, listing] : of_several) count(provider, *listing);

  std::vector<NamedCount> tag_counts = tags.by_name(tag_names);
  std::erase_if(tag_counts, [&](const NamedCount& tag) {
    return public_only && !is_public(schema::field_named("tags"), tag.name, view.config->privacy);
  });
  return {all[0],
          subcategories.by_name(trades.subcategories()),
          std::move(tag_counts),
          prices.by_band(kPriceEdges),
          ratings.by_band(kRatingEdges),
          prices[kPriceEdges.size() - 1],
          ratings[kRatingEdges.size() - 1]};
}

}  // namespace cerca::search
