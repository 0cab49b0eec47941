// Sketches are made into the lanes of a leaf, so that the tree's own bounds serve. Compiled for each
// processor target.
#include "index/sketch_bounds.h"

#include <algorithm>

#include "threads/work_limit.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "index/sketch_bounds.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include "index/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cerca::index::HWY_NAMESPACE {

// A sketch knows neither its trade, nor any number, nor what a filter reads.
Bounds bounds_for_sketches(const Index& index, const Query& query) {
  static const Predicate kNoFilter;
  const FitRule any_trade{.fit = std::ranges::max(query.rules, {}, &FitRule::fit).fit};
  return {index, query, {&any_trade, 1}, kNoFilter};
}

void fill_lane(const Sketch& sketch, const geo::Point& origin, std::size_t lane, Leaf& leaf) {
  const bool is_in_one_place = !std::isnan(sketch.x);
  leaf.low.x[lane] = is_in_one_place ? sketch.x : static_cast<float>(origin.x);
  leaf.low.y[lane] = is_in_one_place ? sketch.y : static_cast<float>(origin.y);
  leaf.low.z[lane] = is_in_one_place ? sketch.z : static_cast<float>(origin.z);
  leaf.reputation[lane] = std::bit_cast<float>(std::uint32_t{sketch.reputation} << 16);
  leaf.tick[lane] = sketch.tick;
  leaf.gate[lane] = sketch.gate;
  leaf.availability[lane] = sketch.availability;
  leaf.reach_km2[lane] = sketch.reach_km2;
}

void bound_sketches(const Index& index, const Query& query, std::uint32_t part,
                    std::span<const Document> documents, std::vector<Prospect>& prospects) {
  constexpr std::size_t kAhead = 2 * kLanes;
  const Bounds bounds = bounds_for_sketches(index, query);
  const SharedArray<Sketch>& all = (*index.text.parts)[part].sketches;
  std::array<const Sketch*, 2 * kAhead> sketches;
  std::size_t fetched = 0;
  Leaf leaf;
  leaf.low.trade.fill(0);
  // Otherwise GCC warns of the reads that would be made of a branch.
  const Node& node = *std::launder(&leaf);
  for (std::size_t first = 0; first < documents.size(); first += kLanes) {
    for (; fetched < std::min(documents.size(), first + kLanes + kAhead); ++fetched) {
      const Sketch* sketch = sketches[fetched % sketches.size()] = &all[documents[fetched]];
      __builtin_prefetch(sketch);
      __builtin_prefetch(&sketch->reach_km2);
    }
    const std::size_t count = std::min(kLanes, documents.size() - first);
    const Sketch* const* lanes = &sketches[first % sketches.size()];
    for (std::size_t lane = 0; lane < count; ++lane) fill_lane(*lanes[lane], query.origin, lane, leaf);
    alignas(64) Column<std::uint32_t> sort_keys;
    for (std::size_t at = 0; at < kLanes; at += hn::Lanes(Words()))
      hn::Store(bounds.sort_keys(node, at), Words(), &sort_keys[at]);
    std::array<Prospect, kLanes> near;
    std::size_t kept = 0;
    for (std::size_t lane = 0; lane < count; ++lane) {
      near[kept] = {sort_keys[lane], {part, documents[first + lane]}, lanes[lane]->provider};
      kept += static_cast<std::size_t>((sort_keys[lane] > 0) & (lanes[lane]->provider != nullptr));
    }
    prospects.append_range(std::span(near).first(kept));
  }
}

std::uint32_t sort_key_of(const Index& index, const Query& query, const Hit& hit) {
  return bounds_for_sketches(index, query).sort_key_of(hit);
}

}  // namespace cerca::index::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cerca::index {

HWY_EXPORT(bound_sketches);
HWY_EXPORT(sort_key_of);

void add_prospects(const Index& index, const Query& query, std::uint32_t part,
                   std::span<const Document> documents, std::vector<Prospect>& prospects) {
  if (documents.empty()) return;
  threads::spend(4 + documents.size() / 2);
  prospects.reserve(prospects.size() + documents.size());
  HWY_DYNAMIC_DISPATCH(bound_sketches)(index, query, part, documents, prospects);
}

std::uint32_t least_sort_key_to_reach(const Index& index, const Query& query, const Hit& hit) {
  return query.order.by == Order::By::number ? 0 : HWY_DYNAMIC_DISPATCH(sort_key_of)(index, query, hit);
}

}  // namespace cerca::index
#endif
