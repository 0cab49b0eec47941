// Counts from blocks' bitmaps, compiled for each processor target and chosen at run time.
#include <algorithm>
#include <ranges>

#include "index/counting.h"
#include "threads/work_limit.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "index/block_counting.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/cache_control.h>

#include "index/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cerca::index::HWY_NAMESPACE {

HWY_INLINE void prefetch(const void* first, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += 64) hwy::Prefetch(static_cast<const char*>(first) + at);
}

// The listings whose numbers are at these places of the column's list.
HWY_INLINE Bitmap with_codes(const NumberColumn& column, std::size_t first, std::size_t past) {
  if (first >= past) return {};
  const hn::CappedTag<std::uint8_t, 64> bytes;
  const auto least = hn::Set(bytes, static_cast<std::uint8_t>(first));
  const auto width = hn::Set(bytes, static_cast<std::uint8_t>(past - 1 - first));
  Bitmap found;
  for (std::size_t at = 0; at < Bitmap::kBits; at += hn::Lanes(bytes)) {
    const auto is_within = hn::Le(hn::Sub(hn::LoadU(bytes, &column.codes[at]), least), width);
    found.words[at / 64] |= hn::BitsFromMask(bytes, is_within) << at % 64;
  }
  return found & column.has_value;
}

// Tells which listings of a block a predicate holds for.
class BlockFilter {
 public:
  BlockFilter(const Index& index, const Query& query) : index_(index), query_(query) {}

  Bitmap passing(const Predicate& term, const Branch& branch, const Block& block, Bitmap among) {
    if (term.test == Test::all) {
      for (const Predicate& each : term.terms) {
        if (among.any()) among = passing(each, branch, block, among);
      }
      return among;
    }
    if (term.test == Test::any) {
      Bitmap found;
      for (const Predicate& each : term.terms) found = found | passing(each, branch, block, among);
      return found;
    }
    const Bitmap passed = before_negation(term, branch, block, among);
    return term.is_negated ? among.without(passed) : among & passed;
  }

  // The listings that have a name for which `test(id)` is true.
  HWY_INLINE Bitmap with_name(NameSlot slot, const Branch& branch, const Block& block, auto test) const {
    Bitmap found;
    for (const NameHolders& holders : block.names(slot, branch, index_.vocabulary).list()) {
      if (test(holders.id)) found = found | holders.listings;
    }
    return found;
  }

 private:
  using Test = Predicate::Test;

  HWY_INLINE Bitmap before_negation(const Predicate& term, const Branch& branch, const Block& block,
                                    const Bitmap& among) {
    switch (term.test) {
      case Test::in_range: {
        const NumberColumn& column = block.numbers(term.number, branch);
        const std::span<const double> values = column.list();
        const auto past = values.empty() || values.back() <= term.high
                              ? values.end()
                              : std::ranges::upper_bound(values, term.high);
        return with_codes(
            column, static_cast<std::size_t>(std::ranges::lower_bound(values, term.low) - values.begin()),
            static_cast<std::size_t>(past - values.begin()));
      }
      case Test::has_name:
        return with_name(term.names, branch, block,
                         [&](Id id) { return std::ranges::binary_search(term.sorted_ids, id); });
      case Test::has_any_name: return with_name(term.names, branch, block, [](Id) { return true; });
      case Test::is_open:
        return among.without(
            with_name(NameSlot::timetable, branch, block, [&](Id id) { return is_closed(id); }));
      case Test::is_open_within:
        return among.without(with_name(NameSlot::timetable, branch, block,
                                       [&](Id id) { return is_closed_within(id, term.window); }));
      default: return with_id_in(term, branch, among);
    }
  }

  static Bitmap with_id_in(const Predicate& term, const Branch& branch, const Bitmap& among) {
    threads::spend(2UZ * among.count());
    Bitmap found;
    among.for_each([&](std::size_t bit) {
      if (std::ranges::binary_search(term.sorted_ids, fingerprint_of(listing_at(branch, bit).provider->id())))
        found.set(bit);
    });
    return found;
  }

  bool is_closed_within(Id timetable, const hours::Window& window) const {
    threads::spend(2);
    return query_.moment && !hours::is_open_within(index_.vocabulary.timetables->all[timetable].schedule,
                                                   window, query_.moment->holidays);
  }

  bool is_closed(Id timetable) {
    if (!query_.moment) return false;
    const std::vector<Timetable>& timetables = index_.vocabulary.timetables->all;
    states_.resize(timetables.size());
    if (!states_[timetable]) {
      threads::spend(2);
      states_[timetable] = hours::state_at(timetables[timetable].schedule, *query_.moment);
    }
    return states_[timetable] != hours::State::open;
  }

  const Index& index_;
  const Query& query_;
  std::vector<std::optional<hours::State>> states_;  // By timetable.
};

class BlockCounter {
 public:
  BlockCounter(const Index& index, const Query& query, std::span<Facet> facets,
               std::vector<PlacedListing>& rest)
      : index_(index),
        query_(query),
        facets_(facets),
        rest_(rest),
        bounds_(index, query, {query.rules.data(), query.rules.size()}),
        filter_(index, query),
        spans_categories_(std::ranges::any_of(query.rules, [&](const FitRule& rule) {
          return rule.category == kNoId || rule.category != query.rules[0].category;
        })) {
    bounds_.prepare_nearness();
    list_columns();
  }

  std::size_t count() {
    find_blocks(static_cast<const Branch&>(*index_.trees.by_trade));
    threads::spend(visits_.size() * steps_per_block_);
    // Each step waits for memory that the one before it names, so a few blocks go through the steps together.
    for (const std::span<Visit> some : std::span(visits_) | std::views::chunk(8)) {
      for (Visit& visit : some)
        prefetch(visit.block = &Block::of(*visit.branch, index_.vocabulary), sizeof(Block));
      for (Visit& visit : some) sort_leaves(visit);
      for (const Visit& visit : some) prefetch_columns(visit);
      for (const Visit& visit : some) count_block(visit);
    }
    return total_;
  }

 private:
  static constexpr std::size_t kWidth = hn::MaxLanes(Floats());

  struct Visit {
    const Branch* branch;
    std::uint32_t leaves;  // The lanes whose children are leaves that may have a candidate.
    const Block* block = nullptr;
    std::uint32_t leaves_on_rim = 0;  // Of those, the ones that may not be wholly near enough.
  };

  static std::uint32_t bits_of(LaneMask mask, std::size_t at) {
    return static_cast<std::uint32_t>(hn::BitsFromMask(Floats(), mask)) << at;
  }

  static void for_each_lane(std::uint32_t lanes, auto&& visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::size_t>(std::countr_zero(lanes)));
  }

  void list_columns() {
    const auto add_once = [](auto& slots, auto slot) {
      if (!std::ranges::contains(slots, slot)) slots.push_back(slot);
    };
    const auto add_term = [&](const Predicate& term) {
      ++steps_per_block_;
      if (term.test == Predicate::Test::in_range) add_once(number_slots_, term.number);
      if (term.test == Predicate::Test::has_name) add_once(name_slots_, term.names);
    };
    query_.filter.for_each_test(add_term);
    for (const Facet& facet : facets_) {
      steps_per_block_ += facet.kind == Facet::Kind::bands ? 4 : 1;
      facet.kind == Facet::Kind::names ? add_once(name_slots_, facet.names)
                                       : add_once(number_slots_, facet.number);
      facet.own_terms.for_each_test(add_term);
    }
  }

  void find_blocks(const Branch& branch) {
    threads::spend(1 + query_.rules.size() / 8 + steps_per_block_ / 8);
    // A block's own bitmaps are quicker to filter by than its branch's lanes.
    const bool is_filtered = branch.branch_lanes != 0 && bounds_.filter().is_active();
    std::uint32_t live = 0;
    for (std::size_t at = 0; at < kLanes; at += kWidth) {
      const LaneMask lanes = bounds_.may_have_sought(branch, at);
      live |= bits_of(is_filtered ? hn::And(lanes, bounds_.filter().may_pass(branch, at)) : lanes, at);
    }
    live &= (1U << branch.count) - 1;
    if (const std::uint32_t leaves = live & ~branch.branch_lanes) visits_.push_back({&branch, leaves});
    for_each_lane(live & branch.branch_lanes, [&](std::size_t lane) {
      const auto& child = static_cast<const Branch&>(*branch.children[lane]);
      prefetch(&child, kColumnsOffset + sizeof(Columns) + offsetof(Extent, price));
      prefetch(&child.numbers, sizeof(decltype(child.numbers)) + sizeof child.block);
    });
    for_each_lane(live & branch.branch_lanes,
                  [&](std::size_t lane) { find_blocks(static_cast<const Branch&>(*branch.children[lane])); });
  }

  HWY_INLINE void sort_leaves(Visit& visit) const {
    visit.leaves_on_rim = visit.leaves;
    for (std::size_t at = 0; at < kLanes; at += kWidth) {
      const auto least_reach_km2 = hn::LoadU(Floats(), &visit.block->least_reach_km2[at]);
      visit.leaves_on_rim &= ~bits_of(bounds_.nearness(*visit.branch, at, least_reach_km2).surely, at);
    }
    for_each_lane(visit.leaves_on_rim, [&](std::size_t lane) {
      const Columns& in = static_cast<const Leaf&>(*visit.branch->children[lane]);
      hwy::Prefetch(&in.reach_km2);
      prefetch(&in.low, offsetof(Extent, trade));
    });
  }

  HWY_INLINE void prefetch_columns(const Visit& visit) const {
    for (const NameSlot slot : name_slots_)
      prefetch(&visit.block->names(slot, *visit.branch, index_.vocabulary), 192);
    for (const NumberSlot slot : number_slots_)
      prefetch(&visit.block->numbers(slot, *visit.branch), sizeof(NumberColumn) + 192);
  }

  HWY_INLINE Bitmap near_enough(const Visit& visit, const Bitmap& among) const {
    Bitmap near;
    Bitmap unsure;
    for_each_lane(visit.leaves & ~visit.leaves_on_rim,
                  [&](std::size_t lane) { near.set_lanes(lane, 0xffff); });
    for (std::uint32_t rim = visit.leaves_on_rim; rim != 0; rim &= rim - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(rim));
      const auto& leaf = static_cast<const Leaf&>(*visit.branch->children[lane]);
      for (std::size_t at = 0; at < kLanes; at += kWidth) {
        const auto [maybe, surely] = bounds_.nearness_of_listings(leaf, at);
        near.set_lanes(lane, bits_of(surely, at));
        unsure.set_lanes(lane, bits_of(hn::AndNot(surely, maybe), at));
      }
    }
    (unsure & among).for_each([&](std::size_t bit) {
      threads::spend(2);
      const auto [provider, listing] = listing_at(*visit.branch, bit);
      if (double distance_km = 0; check_place(query_, *provider, *listing, distance_km) == Exclusion::none)
        near.set(bit);
    });
    return near & among;
  }

  HWY_INLINE void count_block(const Visit& visit) {
    const Branch& branch = *visit.branch;
    const Block& block = *visit.block;
    const Bitmap sought = filter_.with_name(NameSlot::trade, branch, block, [&](Id trade) {
      return rule_for(query_, index_.trades().all()[trade].category, trade) != nullptr;
    });
    Bitmap candidates = near_enough(visit, filter_.passing(query_.filter, branch, block, sought));
    const Bitmap& may_repeat = spans_categories_ ? block.has_siblings : block.shares_category;
    if (const Bitmap repeating = candidates & may_repeat; repeating.any()) {
      threads::spend(repeating.count());
      repeating.for_each([&](std::size_t bit) { rest_.push_back(listing_at(branch, bit)); });
      candidates = candidates.without(may_repeat);
    }
    if (!candidates.any()) return;

    // A listing that fails one facet's own terms still counts in that facet, and one that fails two in none.
    Bitmap failed_one;
    Bitmap failed_two;
    for (std::size_t i = 0; i < facets_.size(); ++i) {
      const Predicate& own = facets_[i].own_terms;
      failed_[i] = own.is_always_true() ? Bitmap()
                                        : candidates.without(filter_.passing(own, branch, block, candidates));
      failed_two = failed_two | (failed_one & failed_[i]);
      failed_one = failed_one | failed_[i];
    }
    const Bitmap passed = candidates.without(failed_one);
    total_ += passed.count();
    for (std::size_t i = 0; i < facets_.size(); ++i)
      add_to(facets_[i], branch, block, passed | failed_[i].without(failed_two));
  }

  HWY_INLINE void add_to(Facet& facet, const Branch& branch, const Block& block,
                         const Bitmap& listings) const {
    if (facet.kind == Facet::Kind::names) {
      const std::span<const NameHolders> all = block.names(facet.names, branch, index_.vocabulary).list();
      threads::spend(all.size() / 8);
      for (const NameHolders& holders : all)
        facet.providers[holders.id] += (holders.listings & listings).count();
      return;
    }
    const NumberColumn& column = block.numbers(facet.number, branch);
    const std::span<const double> values = column.list();
    if (facet.kind == Facet::Kind::range) {
      if (values.empty() || (values.front() >= facet.least && values.back() <= facet.most)) return;
      (listings & column.has_value).for_each([&](std::size_t bit) {
        facet.least = std::min(facet.least, values[column.codes[bit]]);
        facet.most = std::max(facet.most, values[column.codes[bit]]);
      });
      return;
    }
    facet.providers.back() += listings.without(column.has_value).count();
    for (std::size_t first = 0, past = 0; first < values.size(); first = past) {
      const std::size_t band = facet.band_of(values[first]);
      past = band + 2 == facet.edges.size()
                 ? values.size()
                 : static_cast<std::size_t>(std::ranges::lower_bound(values, facet.edges[band + 1]) -
                                            values.begin());
      facet.providers[band] += (with_codes(column, first, past) & listings).count();
    }
  }

  const Index& index_;
  const Query& query_;
  const std::span<Facet> facets_;
  std::vector<PlacedListing>& rest_;
  Bounds bounds_;
  BlockFilter filter_;
  const bool spans_categories_;
  std::vector<NameSlot> name_slots_{NameSlot::trade};
  std::vector<NumberSlot> number_slots_;
  std::size_t steps_per_block_ = 4;
  std::vector<Visit> visits_;
  std::vector<Bitmap> failed_{facets_.size()};
  std::size_t total_ = 0;
};

std::size_t count_blocks(const Index& index, const Query& query, std::span<Facet> facets,
                         std::vector<PlacedListing>& rest) {
  return BlockCounter(index, query, facets, rest).count();
}

}  // namespace cerca::index::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cerca::index {

HWY_EXPORT(count_blocks);

std::size_t count_in_blocks(const Index& index, const Query& query, std::span<Facet> facets,
                            std::vector<PlacedListing>& rest) {
  return HWY_DYNAMIC_DISPATCH(count_blocks)(index, query, facets, rest);
}

}  // namespace cerca::index
#endif
