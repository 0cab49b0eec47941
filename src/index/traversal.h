#pragma once

#include <functional>

#include "index/top_k.h"

namespace cerca::index {

// The best `limit` providers, best first. Exact: the tree only skips what cannot be among them.
Hits best_providers(const Index& index, const Query& query, std::size_t limit);

// With words, a walk can end only once the last of the best has the best rank there can be.
struct WalkLimits {
  words::Rank best_rank = 0;
  std::size_t listings = SIZE_MAX;  // It gives up after judging about this many.
};
// False if it gave up.
bool walk_for_best(const Index& index, const Query& query, WalkLimits limits, TopK& top);

// The best candidate to within the bounds' precision, if there is any. It costs no more when thousands tie.
std::optional<Hit> first_candidate(const Index& index, const Query& query);

// The best, out of a few known providers.
Hits best_among(const Index& index, const Query& query, std::span<const IndexedProvider* const> providers,
                std::size_t limit);

// Every candidate listing, unscored, in batches and in no order.
using BatchVisitor = std::function<void(std::span<const Hit>)>;
void for_each_candidate(const Index& index, const Query& query, const BatchVisitor& visit);
std::vector<Hit> candidates_among(const Index& index, const Query& query,
                                  std::span<const IndexedProvider* const> providers);

}  // namespace cerca::index
