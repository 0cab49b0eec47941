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
      : query_(query), open_lanes_(index, query), filter_(query.filter, open_lanes_), scorer_(query.formula) {
    const double radius_km = std::min(query.formula.radius_km, query.cells_reach_km);
    radius_km2_ = static_cast<float>(radius_km * radius_km);
    least_reach_km2_ = query.respects_service_radius ? 0 : INFINITY;
    origin_ = {static_cast<float>(query.origin.x), static_cast<float>(query.origin.y),
               static_cast<float>(query.origin.z)};
    tick_ = tick_at_or_before(query.at);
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
    if (query_.order == Order::score) return static_cast<std::uint32_t>(hit.score * kSortKeysPerScore) + 1;
    const double cost = query_.order == Order::price ? hit.listing->price : hit.distance_km * hit.distance_km;
    return kBestSortKey - (std::bit_cast<std::uint32_t>(static_cast<float>(cost)) >> kCostShift);
  }

  const LaneFilter& filter() const { return filter_; }

  // For the lanes from `at` on.
  HWY_INLINE hn::Vec<Words> sort_keys(const Node& node, std::size_t at) const {
    const Columns& in = node.columns();
    const Extent& high = node.high();
    const V km2 = least_km2(in.low, high, at);
    const V fit = best_fit(in.low, high, at);
    const V reach_km2 = hn::Max(load(in.reach_km2, at), all(least_reach_km2_));
    M live = hn::And(hn::Le(km2, hn::Min(reach_km2, all(radius_km2_))), hn::Gt(fit, all(0)));

    V availability = load(in.availability, at);
    if (query_.moment) {
      const V when_closed = hn::Mul(availability, all(static_cast<float>(query_.opens_soon_availability)));
      availability = hn::IfThenElse(open_lanes_.of(node, at), availability, when_closed);
    }
    if (filter_.is_active()) live = hn::And(live, filter_.may_pass(node, at));

    hn::Vec<Words> sort_key;
    if (query_.order == Order::score) {
      const V score =
          scorer_.score(scorer_.distance(km2), load(in.reputation, at),
                        scorer_.activity(least_idle_hours(in, at)), fit, availability, load(in.gate, at));
      sort_key = hn::BitCast(Words(), hn::ConvertInRangeTo(Ints(), hn::MulAdd(score, all(kSortKeysPerScore),
                                                                              all(1 + kScoreMargin))));
    } else {
      const V cost = query_.order == Order::price ? load(in.low.price, at) : km2;
      sort_key = hn::Sub(all_words(kBestSortKey), hn::ShiftRight<kCostShift>(hn::BitCast(Words(), cost)));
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

  // The chord to the lane's box, which is never longer than the arc to anything in it.
  HWY_INLINE V least_km2(const Extent& low, const Extent& high, std::size_t at) const {
    const V x = gap(load(low.x, at), load(high.x, at), origin_[0]);
    const V y = gap(load(low.y, at), load(high.y, at), origin_[1]);
    const V z = gap(load(low.z, at), load(high.z, at), origin_[2]);
    constexpr auto kKm2PerUnit = static_cast<float>(geo::kEarthRadiusKm * geo::kEarthRadiusKm * kShrink);
    return hn::Mul(hn::MulAdd(x, x, hn::MulAdd(y, y, hn::Mul(z, z))), all(kKm2PerUnit));
  }

  static HWY_INLINE V gap(V low, V high, float origin) {
    return hn::Max(
        hn::Max(hn::Sub(low, all(origin + kCoordinateSlack)), hn::Sub(all(origin - kCoordinateSlack), high)),
        all(0));
  }

  HWY_INLINE V best_fit(const Extent& low, const Extent& high, std::size_t at) const {
    const auto first = load(low.trade, at);
    const auto last = load(high.trade, at);
    V fit = all(0);
    for (const Range& range : ranges_) {
      const auto apart =
          hn::Or(hn::Gt(first, hn::Set(Ints(), range.last)), hn::Lt(last, hn::Set(Ints(), range.first)));
      fit = hn::Max(fit, hn::IfThenZeroElse(hn::RebindMask(Floats(), apart), all(range.fit)));
    }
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
  std::int32_t tick_;
};

}  // namespace cerca::index::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
