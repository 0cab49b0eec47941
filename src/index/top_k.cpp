#include <algorithm>

#include "index/traversal.h"
#include "threads/work_limit.h"

namespace cerca::index {

void TopK::offer(const Hit& hit) {
  if (room() == 0 && !ranks_before(hit, last(), order_)) return;
  if (expects_repeats_ || hit.provider->listings().size() > 1) {
    if (const auto same = std::ranges::find(best_, hit.provider, &Hit::provider); same != best_.end()) {
      if (!ranks_before(hit, *same, order_)) return;
      best_.erase(same);
    }
  }
  if (room() == 0) best_.pop_back();
  // Hits arrive nearly in order, so the place is almost always the end.
  auto place = best_.end();
  while (place != best_.begin() && ranks_before(hit, place[-1], order_)) --place;
  if (place == best_.end()) {
    best_.push_back(hit);
  } else {
    best_.insert(place, hit);
  }
}

std::vector<Hit> candidates_among(const Index& index, const Query& query,
                                  std::span<const IndexedProvider* const> providers) {
  std::vector<Hit> admitted;
  for (const IndexedProvider* provider : providers) {
    threads::spend(provider->listings().size());
    for (const IndexedListing& listing : provider->listings()) {
      Hit hit{.provider = provider, .listing = &listing};
      if (check_candidate(index, query, hit) == Exclusion::none) admitted.push_back(hit);
    }
  }
  return admitted;
}

Hits best_among(const Index& index, const Query& query, std::span<const IndexedProvider* const> providers,
                std::size_t limit) {
  std::vector<Hit> admitted = candidates_among(index, query, providers);
  score(query.formula, admitted);
  Hits best;
  TopK top(limit, query.order, best);
  for (const Hit& hit : admitted) top.offer(hit);
  return best;
}

}  // namespace cerca::index
