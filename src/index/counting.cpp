// Counts listing by listing what blocks cannot: providers that may have several candidates.
#include "index/counting.h"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <utility>

#include "index/traversal.h"
#include "threads/work_limit.h"

namespace cerca::index {
namespace {

void make_room(const Index& index, std::span<Facet> facets) {
  for (Facet& facet : facets) {
    if (facet.kind == Facet::Kind::range) continue;
    const std::size_t groups =
        facet.kind == Facet::Kind::bands ? facet.edges.size() : index.vocabulary.names(facet.names).size();
    threads::spend(groups / 16);
    facet.providers.resize(groups);
  }
}

// Must be given one provider's listings together.
class Tally {
 public:
  explicit Tally(Facet& facet) : facet_(facet), last_counted_(facet.providers.size()) {}

  void add(const Subject& subject) {
    const auto count_in = [&](std::size_t group) {
      if (std::exchange(last_counted_[group], &subject.provider) != &subject.provider)
        ++facet_.providers[group];
    };
    if (facet_.kind == Facet::Kind::names)
      return for_each_name(subject.index.vocabulary, subject.provider, subject.listing, facet_.names,
                           count_in);
    const double number = number_of(subject.provider, subject.listing, facet_.number);
    if (facet_.kind == Facet::Kind::bands)
      return count_in(std::isnan(number) ? facet_.edges.size() - 1 : facet_.band_of(number));
    // With a NaN as their second argument, these give the first.
    facet_.least = std::min(facet_.least, number);
    facet_.most = std::max(facet_.most, number);
  }

 private:
  Facet& facet_;
  std::vector<const IndexedProvider*> last_counted_;
};

}  // namespace

std::size_t count_listings(const Index& index, const Query& query, std::span<Facet> facets,
                           std::vector<PlacedListing>& listings) {
  if (listings.empty()) return 0;
  std::size_t steps = 2;
  for (const Facet& facet : facets) steps += 1 + facet.own_terms.test_count() / 4;
  threads::spend(steps * listings.size());
  boost::sort::pdqsort_branchless(listings.begin(), listings.end(),
                                  [](const auto& a, const auto& b) { return a.provider < b.provider; });
  std::vector<Tally> tallies(facets.begin(), facets.end());
  std::size_t total = 0;
  for (const IndexedProvider* last = nullptr; const auto& [provider, listing] : listings) {
    const Subject subject(index, *provider, *listing, query.moment);
    const auto fails = [&](const Facet& facet) {
      return !facet.own_terms.is_always_true() && !holds(facet.own_terms, subject);
    };
    const auto failed = std::ranges::find_if(facets, fails);
    if (failed == facets.end()) {
      total += std::exchange(last, provider) != provider ? 1 : 0;
      for (Tally& tally : tallies) tally.add(subject);
    } else if (std::none_of(failed + 1, facets.end(), fails)) {
      tallies[static_cast<std::size_t>(failed - facets.begin())].add(subject);
    }
  }
  return total;
}

std::size_t count_among(const Index& index, const Query& query, std::span<Facet> facets,
                        std::span<const IndexedProvider* const> providers) {
  make_room(index, facets);
  std::vector<PlacedListing> listings;
  for (const Hit& hit : candidates_among(index, query, providers))
    listings.push_back({hit.provider, hit.listing});
  return count_listings(index, query, facets, listings);
}

std::size_t count_providers(const Index& index, const Query& query, std::span<Facet> facets) {
  make_room(index, facets);
  std::vector<PlacedListing> rest;
  std::size_t in_blocks = 0;
  if (index.trees.by_trade->is_branch() && !query.words) {
    in_blocks = count_in_blocks(index, query, facets, rest);
  } else {
    for_each_candidate(index, query, [&](std::span<const Hit> hits) {
      for (const Hit& hit : hits) rest.push_back({hit.provider, hit.listing});
    });
  }
  return in_blocks + count_listings(index, query, facets, rest);
}

}  // namespace cerca::index
