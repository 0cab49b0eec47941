#pragma once

#include "index/query.h"

namespace cerca::index {

// A document, with the best that its provider could do in a query's order. Higher is better.
struct Prospect {
  std::uint32_t sort_key;
  DocumentAddress address;
  const IndexedProvider* provider;
};

// Adds those of a part's documents whose providers may be near enough.
void add_prospects(const Index& index, const Query& query, std::uint32_t part,
                   std::span<const Document> documents, std::vector<Prospect>& prospects);

// No prospect that ranks with `hit` or before it has a lower sort key than this.
std::uint32_t least_sort_key_to_reach(const Index& index, const Query& query, const Hit& hit);

}  // namespace cerca::index
