// Which lanes of a node may hold a listing that a predicate accepts. A lane that is let through wrongly only
// costs time, so a term with no column to go by lets all through. Compiled for each processor target.
#if defined(CERCA_INDEX_PREDICATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CERCA_INDEX_PREDICATE_INL_H
#undef CERCA_INDEX_PREDICATE_INL_H
#else
#define CERCA_INDEX_PREDICATE_INL_H
#endif

#include <cfloat>

#include <hwy/cache_control.h>

#include "index/columns-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cerca::index::HWY_NAMESPACE {

class LaneFilter {
 public:
  LaneFilter(const Predicate& predicate, const OpenLanes& open_lanes)
      : predicate_(predicate), open_lanes_(open_lanes), is_active_(!predicate.is_always_true()) {
    if (!is_active_) return;
    predicate.for_each_test([&](const Predicate& term) {
      has_loose_bounds_ =
          has_loose_bounds_ || (term.test == Test::in_range && term.number == NumberSlot::price);
    });
  }

  bool is_active() const { return is_active_; }

  // Whether a branch's lane often passes though nothing under it does, as with a narrow range in a wide one.
  bool has_loose_bounds() const { return has_loose_bounds_; }

  // Starts to fetch the columns that such a filter reads.
  static HWY_INLINE void prefetch(const Node& node) {
    hwy::Prefetch(&node);
    hwy::Prefetch(reinterpret_cast<const char*>(&node) + kColumnsOffset + kPlainSearchBytes);
  }

  // What filters read of a branch, and a plain search does not.
  static HWY_INLINE void prefetch_rest(const Branch& branch) {
    hwy::Prefetch(&branch.keyword_bits);
    hwy::Prefetch(&branch.numbers);
  }

  HWY_INLINE LaneMask may_pass(const Node& node, std::size_t at) const {
    return may_pass(predicate_, node, at);
  }

  HWY_INLINE bool may_any_pass(const Node& node) const {
    for (std::size_t at = 0; at < kLanes; at += hn::Lanes(Floats())) {
      if (!hn::AllFalse(Floats(), may_pass(node, at))) return true;
    }
    return false;
  }

 private:
  using Test = Predicate::Test;

  // Of `all` or `any`.
  LaneMask may_pass(const Predicate& group, const Node& node, std::size_t at) const {
    if (group.test != Test::all && group.test != Test::any) return may_pass_term(group, node, at);
    LaneMask lanes = group.test == Test::all ? every_lane() : hn::Not(every_lane());
    for (const Predicate& term : group.terms) {
      const LaneMask own = term.terms.empty() ? may_pass_term(term, node, at) : may_pass(term, node, at);
      lanes = group.test == Test::all ? hn::And(lanes, own) : hn::Or(lanes, own);
    }
    return lanes;
  }

  static HWY_INLINE LaneMask may_be_in_range(const Predicate& term, const Node& node, std::size_t at) {
    const Columns& in = node.columns();
    // A lane keeps any availability above 0 as at least FLT_MIN.
    if (term.number == NumberSlot::availability)
      return hn::Ge(load(in.availability, at), all(term.low > 0 ? std::max(as_float(term.low), FLT_MIN) : 0));
    if (term.number == NumberSlot::rating_count && term.high < kNewcomerRatings)
      return has_bit(load(in.keyword_bits, at), kNewcomerBit);
    const LaneRange range = range_of(term.number, node, at);
    // Most ranges are open at one end, which then need not come from memory.
    if (term.high == kInfinity) return hn::Ge(range.high, all(as_float(term.low)));
    if (term.low == -kInfinity) return hn::Le(range.low, all(as_float(term.high)));
    return hn::And(hn::Le(range.low, all(as_float(term.high))), hn::Ge(range.high, all(as_float(term.low))));
  }

  static HWY_INLINE LaneMask may_have_name(const Predicate& term, const Node& node, std::size_t at) {
    if (term.keyword_bits != 0) return has_any_bit(load(node.columns().keyword_bits, at), term.keyword_bits);
    if (term.trade_keys.empty()) return every_lane();
    LaneMask lanes = hn::Not(every_lane());
    for (const auto& [first, last] : term.trade_keys)
      lanes = hn::Or(lanes, may_have_trade(node, at, first, last));
    return lanes;
  }

  HWY_INLINE LaneMask may_pass_term(const Predicate& term, const Node& node, std::size_t at) const {
    if (term.is_negated) return every_lane();
    switch (term.test) {
      case Test::any: return hn::Not(every_lane());  // Of no terms.
      case Test::in_range: return may_be_in_range(term, node, at);
      case Test::has_name: return may_have_name(term, node, at);
      case Test::is_open: return open_lanes_.of(node, at);
      case Test::is_open_within: return open_lanes_.in_any_of(term.window_hours, node, at);
      default: return every_lane();
    }
  }

  const Predicate& predicate_;
  const OpenLanes& open_lanes_;
  bool is_active_;
  bool has_loose_bounds_ = false;
};

}  // namespace cerca::index::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
