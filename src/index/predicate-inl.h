// Which lanes of a node may hold a listing that a predicate accepts. A lane that is let through wrongly only
// costs time, so a term with no column to go by lets all through. Compiled for each processor target.
#if defined(CERCA_INDEX_PREDICATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CERCA_INDEX_PREDICATE_INL_H
#undef CERCA_INDEX_PREDICATE_INL_H
#else
#define CERCA_INDEX_PREDICATE_INL_H
#endif

#include <cfloat>

#include "index/columns-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cerca::index::HWY_NAMESPACE {

class LaneFilter {
 public:
  LaneFilter(const Predicate& predicate, const OpenLanes& open_lanes)
      : predicate_(predicate),
        open_lanes_(open_lanes),
        is_active_(!predicate.is_always_true()),
        has_loose_bounds_(is_active_ && predicate.uses(Test::price_in)) {}

  bool is_active() const { return is_active_; }

  // Whether a branch's lane often passes though nothing under it does, as with a narrow range in a wide one.
  bool has_loose_bounds() const { return has_loose_bounds_; }

  // Starts to fetch the columns that such a filter reads.
  static HWY_INLINE void prefetch(const Node& node) {
    hwy::Prefetch(&node);
    hwy::Prefetch(reinterpret_cast<const char*>(&node) + kColumnsOffset + kPlainSearchBytes);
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

  // Rounding to float32 keeps order, so a value within a limit is still within the rounded limit.
  static HWY_INLINE hn::Vec<Floats> limit(double value) {
    return all(static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX)));
  }

  HWY_INLINE LaneMask may_pass_term(const Predicate& term, const Node& node, std::size_t at) const {
    if (term.is_negated) return every_lane();
    const Columns& in = node.columns();
    switch (term.test) {
      case Test::any: return hn::Not(every_lane());  // Of no terms.
      case Test::price_in:
        return hn::And(hn::Le(load(in.low.price, at), limit(term.high)),
                       hn::Ge(load(node.high().price, at), limit(term.low)));
      case Test::rating_in: return hn::Ge(load(in.rating, at), limit(term.low));
      case Test::rating_count_in:
        return term.high < kNewcomerRatings ? has_bit(load(in.keyword_bits, at), kNewcomerBit) : every_lane();
      // A lane keeps any availability above 0 as at least FLT_MIN.
      case Test::availability_in:
        return hn::Ge(load(in.availability, at),
                      limit(term.low > 0 ? std::max<double>(term.low, FLT_MIN) : 0));
      case Test::has_keyword:
        return has_bit(load(in.keyword_bits, at), bit_of(keyword_of(term.slot, term.name)));
      case Test::is_open: return open_lanes_.of(node, at);
      default: return every_lane();
    }
  }

  const Predicate& predicate_;
  const OpenLanes& open_lanes_;
  bool is_active_;
  bool has_loose_bounds_;
};

}  // namespace cerca::index::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
