// The best that anything in each lane of a node could do, as a small whole number. Compiled for each target.
#if defined(CERCA_INDEX_BOUNDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CERCA_INDEX_BOUNDS_INL_H
#undef CERCA_INDEX_BOUNDS_INL_H
#else
#define CERCA_INDEX_BOUNDS_INL_H
#endif

#include <bit>
#include <cfloat>

#include "index/formula-inl.h"
#include "index/predicate-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cerca::index::HWY_NAMESPACE {

// A sort key orders candidates, coarsely: higher is better, and 0 is "no candidate here".
inline constexpr int kSortKeyBits = 18;

class Bounds {
 public:
  // Only what one of `rules` matches has a sort key above 0.
  Bounds(const Index& index, const Query& query, std::span<const FitRule> rules)
      : Bounds(index, query, rules, query.filter) {}
  Bounds(const Index& index, const Query& query, std::span<const FitRule> rules, const Predicate& filter)
      : query_(query), open_lanes_(index, query), filter_(filter, open_lanes_), scorer_(query.formula) {
    const double radius_km = std::min(query.formula.radius_km, query.cells_reach_km);
    radius_km2_ = static_cast<float>(radius_km * radius_km);
    least_reach_km2_ = query.respects_service_radius ? 0 : INFINITY;
    origin_ = {static_cast<float>(query.origin.x), static_cast<float>(query.origin.y),
               static_cast<float>(query.origin.z)};
    tick_ = tick_at_or_before(query.at);
    if (query.order.by == Order::By::number) spread_keys_over(*index.trees.by_trade);
    for (const FitRule& rule : rules) {
      Range range{0, INT32_MAX, std::max(static_cast<float>(rule.fit), FLT_MIN)};
      if (rule.trade != kNoId) {
        range.first = range.last = index.trades().all()[rule.trade].key;
      } else if (rule.category != kNoId) {
        range.first = Trades::first_key(rule.category);
        range.last = Trades::last_key(rule.category);
      }
      ranges_.push_back(range);
    }
  }

  // No listing that ranks with `hit` or before it is in a lane whose sort key is lower than this.
  std::uint32_t sort_key_of(const Hit& hit) const {
    const Order order = query_.order;
    if (order.by == Order::By::score) return static_cast<std::uint32_t>(hit.score * kSortKeysPerScore) + 1;
    if (order.by == Order::By::number)
      return hn::GetLane(keys_of_numbers(all(as_float(order.value_of(*hit.provider, *hit.listing)))));
    const auto km2 = static_cast<float>(hit.distance_km * hit.distance_km);
    return kBestSortKey - (std::bit_cast<std::uint32_t>(km2) >> kCostShift);
  }

  // Of the lanes from `at` on, those that may have a listing which is near enough, and those where every
  // listing is. `least_reach_km2` is the least of the column `reach_km2` under each.
  struct Nearness {
    LaneMask maybe;
    LaneMask surely;
  };
  HWY_INLINE Nearness nearness(const Branch& branch, std::size_t at, hn::Vec<Floats> least_reach_km2) const {
    return nearness(branch, branch.top, at, least_reach_km2);
  }
  HWY_INLINE Nearness nearness_of_listings(const Leaf& leaf, std::size_t at) const {
    return nearness(leaf, leaf.low, at, load(leaf.reach_km2, at));
  }

  // Those that may have a listing of a trade sought, near enough, whatever the filter says.
  HWY_INLINE LaneMask may_have_sought(const Node& node, std::size_t at) const {
    const V km2 = least_km2(node.columns().low, node.high(), at);
    return hn::And(may_be_near(node.columns(), km2, at), hn::Gt(best_fit(node, at), all(0)));
  }

  // For `nearness`, which most searches never call.
  void prepare_nearness() {
    const double chord_km =
        2 * geo::kEarthRadiusKm * std::sin(query_.formula.radius_km / geo::kEarthRadiusKm / 2);
    if (query_.sorted_cells.empty()) sure_radius_km2_ = static_cast<float>(chord_km * chord_km * kShrink);
  }

  const LaneFilter& filter() const { return filter_; }

  // For the lanes from `at` on.
  HWY_INLINE hn::Vec<Words> sort_keys(const Node& node, std::size_t at) const {
    const Columns& in = node.columns();
    const Extent& high = node.high();
    const V km2 = least_km2(in.low, high, at);
    const V fit = best_fit(node, at);
    M live = hn::And(may_be_near(in, km2, at), hn::Gt(fit, all(0)));

    V availability = load(in.availability, at);
    if (query_.moment) {
      const V when_closed = hn::Mul(availability, all(static_cast<float>(query_.opens_soon_availability)));
      availability = hn::IfThenElse(open_lanes_.of(node, at), availability, when_closed);
    }
    if (filter_.is_active()) live = hn::And(live, filter_.may_pass(node, at));

    hn::Vec<Words> sort_key;
    if (query_.order.by == Order::By::score) {
      const V score =
          scorer_.score(scorer_.distance(km2), load(in.reputation, at),
                        scorer_.activity(least_idle_hours(in, at)), fit, availability, load(in.gate, at));
      sort_key = hn::BitCast(Words(), hn::ConvertInRangeTo(Ints(), hn::MulAdd(score, all(kSortKeysPerScore),
                                                                              all(1 + kScoreMargin))));
    } else if (query_.order.by == Order::By::distance) {
      sort_key = hn::Sub(all_words(kBestSortKey), hn::ShiftRight<kCostShift>(hn::BitCast(Words(), km2)));
    } else {
      sort_key = keys_of_numbers(best_numbers(node, at));
    }
    return hn::IfThenElseZero(hn::RebindMask(Words(), live), sort_key);
  }

 private:
  using V = hn::Vec<Floats>;
  using M = LaneMask;

  static constexpr std::uint32_t kBestSortKey = (1U << kSortKeyBits) - 1;
  static constexpr float kSortKeysPerScore = 1U << (kSortKeyBits - 1);
  // The bits of a positive float rise with it, so their top ones order a cost.
  static constexpr int kCostShift = 31 - kSortKeyBits;
  // In steps of the sort key, which are 2^-17. The float32 score errs by under 2^-18 in exp2, and 2^-24 in
  // each of 20 roundings.
  static constexpr float kScoreMargin = 1;
  // Two coordinates rounded to float32 are off by at most 2^-24 together, and moving the origin by this slack
  // is itself rounded by at most as much. It is 0.8 m.
  static constexpr float kCoordinateSlack = 0x1p-23F;
  // Covers the relative error of a handful of roundings, so that a lower bound stays one.
  static constexpr double kShrink = 1 - 0x1p-20;

  struct Range {
    std::int32_t first;
    std::int32_t last;
    float fit;
  };

  HWY_INLINE M may_be_near(const Columns& in, V km2, std::size_t at) const {
    const V reach_km2 = hn::Max(load(in.reach_km2, at), all(least_reach_km2_));
    return hn::Le(km2, hn::Min(reach_km2, all(radius_km2_)));
  }

  HWY_INLINE Nearness nearness(const Columns& in, const Extent& high, std::size_t at,
                               V least_reach_km2) const {
    const V x = farthest(load(in.low.x, at), load(high.x, at), origin_[0]);
    const V y = farthest(load(in.low.y, at), load(high.y, at), origin_[1]);
    const V z = farthest(load(in.low.z, at), load(high.z, at), origin_[2]);
    // The column is rounded up by under 0.8%, and up to 500 km an arc's square is within 0.1% of its chord's.
    const V reach_km2 = hn::Max(least_reach_km2, all(least_reach_km2_));
    const V sure_reach_km2 = hn::IfThenElse(hn::IsInf(reach_km2), reach_km2,
                                            hn::Min(hn::Mul(reach_km2, all(0.99F)), all(500 * 500)));
    return {may_be_near(in, least_km2(in.low, high, at), at),
            hn::Le(km2_of(x, y, z, 1 / kShrink), hn::Min(sure_reach_km2, all(sure_radius_km2_)))};
  }

  static HWY_INLINE V farthest(V low, V high, float origin) {
    return hn::Add(hn::Max(hn::Sub(high, all(origin)), hn::Sub(all(origin), low)), all(kCoordinateSlack));
  }

  // As Order::value_of gives them.
  HWY_INLINE V best_numbers(const Node& node, std::size_t at) const {
    const LaneRange range = range_of(query_.order.slot, node, at);
    return query_.order.is_descending ? range.high : hn::Neg(range.low);
  }

  // Whole numbers that rise with the floats. Adding 0 makes -0 the same as 0.
  static HWY_INLINE hn::Vec<Words> in_order(V numbers) {
    const auto bits = hn::BitCast(Ints(), hn::Add(numbers, all(0)));
    return hn::BitCast(Words(), hn::Xor(bits, hn::Or(hn::BroadcastSignBit(bits), hn::SignBit(Ints()))));
  }

  HWY_INLINE hn::Vec<Words> keys_of_numbers(V numbers) const {
    const auto within = hn::Clamp(in_order(numbers), all_words(worst_number_), all_words(best_number_));
    return hn::Add(hn::ShiftRightSame(hn::Sub(within, all_words(worst_number_)), number_shift_),
                   all_words(2));
  }

  // A sort key has too few bits to tell times apart, unless they are spent on the values that there are.
  void spread_keys_over(const Node& root) {
    for (std::size_t at = 0; at < root.count; at += hn::Lanes(Floats())) {
      const LaneRange range = range_of(query_.order.slot, root, at);
      const M has_values = hn::And(hn::FirstN(Floats(), root.count - at), hn::Le(range.low, range.high));
      const auto used = hn::RebindMask(Words(), has_values);
      const auto worst = in_order(query_.order.is_descending ? range.low : hn::Neg(range.high));
      worst_number_ =
          std::min(worst_number_, hn::ReduceMin(Words(), hn::IfThenElse(used, worst, all_words(UINT32_MAX))));
      best_number_ = std::max(
          best_number_, hn::ReduceMax(Words(), hn::IfThenElseZero(used, in_order(best_numbers(root, at)))));
    }
    worst_number_ = std::min(worst_number_, best_number_);
    number_shift_ = std::max(0, std::bit_width(best_number_ - worst_number_) - (kSortKeyBits - 1));
  }

  static HWY_INLINE V km2_of(V x, V y, V z, double margin) {
    const auto km2_per_unit = static_cast<float>(geo::kEarthRadiusKm * geo::kEarthRadiusKm * margin);
    return hn::Mul(hn::MulAdd(x, x, hn::MulAdd(y, y, hn::Mul(z, z))), all(km2_per_unit));
  }

  // The chord to the lane's box, which is never longer than the arc to anything in it.
  HWY_INLINE V least_km2(const Extent& low, const Extent& high, std::size_t at) const {
    const V x = gap(load(low.x, at), load(high.x, at), origin_[0]);
    const V y = gap(load(low.y, at), load(high.y, at), origin_[1]);
    const V z = gap(load(low.z, at), load(high.z, at), origin_[2]);
    return km2_of(x, y, z, kShrink);
  }

  static HWY_INLINE V gap(V low, V high, float origin) {
    return hn::Max(
        hn::Max(hn::Sub(low, all(origin + kCoordinateSlack)), hn::Sub(all(origin - kCoordinateSlack), high)),
        all(0));
  }

  HWY_INLINE V best_fit(const Node& node, std::size_t at) const {
    V fit = all(0);
    for (const Range& range : ranges_)
      fit =
          hn::Max(fit, hn::IfThenElseZero(may_have_trade(node, at, range.first, range.last), all(range.fit)));
    return fit;
  }

  HWY_INLINE V least_idle_hours(const Columns& in, std::size_t at) const {
    const auto tick = load(in.tick, at);
    const V ticks = hn::ConvertTo(Floats(), hn::Max(hn::Sub(hn::Set(Ints(), tick_), tick), hn::Zero(Ints())));
    const M never = hn::RebindMask(Floats(), hn::Eq(tick, hn::Set(Ints(), kNeverTick)));
    return hn::IfThenElse(never, hn::Inf(Floats()),
                          hn::Mul(ticks, all(static_cast<float>(kTickMs / 3600e3 * kShrink))));
  }

  const Query& query_;
  OpenLanes open_lanes_;
  LaneFilter filter_;
  Scorer<Floats> scorer_;
  boost::container::small_vector<Range, 8> ranges_;
  std::array<float, 3> origin_;
  float radius_km2_;
  float least_reach_km2_;
  float sure_radius_km2_ = -1;
  std::int32_t tick_;
  // As `in_order` gives them.
  std::uint32_t worst_number_ = UINT32_MAX;
  std::uint32_t best_number_ = 0;
  int number_shift_ = 0;
};

}  // namespace cerca::index::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
