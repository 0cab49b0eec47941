#pragma once

#include "index/block.h"
#include "index/query.h"

namespace cerca::index {

// One way to group a query's candidates, and what was found. A provider counts once in each group that any of
// its candidate listings is in.
struct Facet {
  enum class Kind { names, bands, range };
  Kind kind{};
  NameSlot names{};
  NumberSlot number{};
  std::span<const double> edges;  // Of the bands, of which the last includes its end.
  // Terms besides the query's own. They narrow the total and every facet but this one.
  Predicate own_terms;

  // By the name's id. Or by band, and then those with no value.
  std::vector<std::uint32_t> providers;
  double least = kInfinity;
  double most = -kInfinity;

  std::size_t band_of(double value) const {
    return static_cast<std::size_t>(std::upper_bound(edges.begin() + 1, edges.end() - 1, value) -
                                    edges.begin() - 1);
  }
};

// Fills in the facets, and returns how many providers are candidates.
std::size_t count_providers(const Index& index, const Query& query, std::span<Facet> facets);
// The same, out of a few known providers.
std::size_t count_among(const Index& index, const Query& query, std::span<Facet> facets,
                        std::span<const IndexedProvider* const> providers);

// Adds these listings, taken to be candidates, to facets that one of those two has filled in.
std::size_t count_listings(const Index& index, const Query& query, std::span<Facet> facets,
                           std::vector<PlacedListing>& listings);

// The first step of `count_providers`. It counts the listings whose providers can have no other candidate,
// and adds the other candidates to `rest`.
std::size_t count_in_blocks(const Index& index, const Query& query, std::span<Facet> facets,
                            std::vector<PlacedListing>& rest);

}  // namespace cerca::index
