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
#include "index/node.h"
#include "index/query.h"

HWY_BEFORE_NAMESPACE();
namespace cerca::index::HWY_NAMESPACE {

using Floats = hn::CappedTag<float, kLanes>;
using Ints = hn::RebindToSigned<Floats>;
using Words = hn::RebindToUnsigned<Floats>;

// A merit orders candidates, coarsely: higher is better, and 0 is "no candidate here".
inline constexpr int kMeritBits = 18;

class Bounds {
 public:
  // Only what one of `rules` matches has any merit.
  Bounds(const Index& index, const Query& query, std::span<const FitRule> rules)
      : query_(query), timetables_(index.vocabulary.timetables->all), scorer_(query.formula) {
    const double radius_km = std::min(query.formula.radius_km, query.cells_reach_km);
    radius_km2_ = static_cast<float>(radius_km * radius_km);
    least_reach_km2_ = query.respects_service_radius ? 0 : INFINITY;
    origin_ = {static_cast<float>(query.origin.x), static_cast<float>(query.origin.y),
               static_cast<float>(query.origin.z)};
    tick_ = tick_at_or_before(query.at);
    const auto [weekday, hour] = query.moment ? hours::hour_of_week(query.moment->now) : hours::HourOfWeek();
    hour_ = static_cast<unsigned>(weekday * 24 + hour);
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
    const Filters& filters = query.filters;
    marks_ = filters.newcomers ? kNewcomerMark : 0;
    for (const Id tag : filters.sorted_tags) marks_ |= mark_of_tag(tag);
    is_filtered_ = marks_ != 0 || filters.min_rating > 0 || filters.price;
  }

  // No listing that ranks with `hit` or before it is in a lane of lower merit than this.
  std::uint32_t merit_of(const Hit& hit) const {
    if (query_.order == Order::score) return static_cast<std::uint32_t>(hit.score * kMeritPerScore) + 1;
    const double cost = query_.order == Order::price ? hit.entry->price : hit.distance_km * hit.distance_km;
    return kBestMerit - (std::bit_cast<std::uint32_t>(static_cast<float>(cost)) >> kCostShift);
  }

  // A range of prices says little of what is inside it, so under such a filter most leaves prove empty.
  bool filters_by_price() const { return query_.filters.price.has_value(); }

  // Reads only the columns that the filters need.
  HWY_INLINE bool any_passes_filters(const Node& node) const {
    for (std::size_t at = 0; at < kLanes; at += hn::Lanes(Floats())) {
      if (!hn::AllFalse(Floats(), passes_filters(node, at))) return true;
    }
    return false;
  }

  // For the lanes from `at` on.
  HWY_INLINE hn::Vec<Words> merits(const Node& node, std::size_t at) const {
    const Columns& in = node.columns();
    const Extent& high = node.high();
    const V km2 = least_km2(in.low, high, at);
    const V fit = best_fit(in.low, high, at);
    const V reach_km2 = hn::Max(load(in.reach_km2, at), all(least_reach_km2_));
    M live = hn::And(hn::Le(km2, hn::Min(reach_km2, all(radius_km2_))), hn::Gt(fit, all(0)));

    V availability = load(in.availability, at);
    if (query_.moment) {
      const M open = may_be_open(node, at);
      const float when_closed =
          query_.filters.available ? 0 : static_cast<float>(query_.opens_soon_availability);
      availability = hn::IfThenElse(open, availability, hn::Mul(availability, all(when_closed)));
    }
    if (is_filtered_) live = hn::And(live, passes_filters(node, at));
    if (query_.filters.available) live = hn::And(live, hn::Gt(availability, all(0)));

    hn::Vec<Words> merit;
    if (query_.order == Order::score) {
      const V score =
          scorer_.score(scorer_.distance(km2), load(in.reputation, at),
                        scorer_.activity(least_idle_hours(in, at)), fit, availability, load(in.gate, at));
      merit = hn::BitCast(Words(), hn::ConvertInRangeTo(Ints(), hn::MulAdd(score, all(kMeritPerScore),
                                                                           all(1 + kScoreMargin))));
    } else {
      const V cost = query_.order == Order::price ? load(in.low.price, at) : km2;
      merit = hn::Sub(all_words(kBestMerit), hn::ShiftRight<kCostShift>(hn::BitCast(Words(), cost)));
    }
    return hn::IfThenElseZero(hn::RebindMask(Words(), live), merit);
  }

 private:
  using V = hn::Vec<Floats>;
  using M = hn::Mask<Floats>;

  static constexpr std::uint32_t kBestMerit = (1U << kMeritBits) - 1;
  static constexpr float kMeritPerScore = 1U << (kMeritBits - 1);
  // The bits of a positive float rise with it, so their top ones order a cost.
  static constexpr int kCostShift = 31 - kMeritBits;
  // In merits of 2^-17. The float32 score errs by under 2^-18 in exp2, and 2^-24 in each of 20 roundings.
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

  static HWY_INLINE V all(float value) { return hn::Set(Floats(), value); }
  static HWY_INLINE hn::Vec<Words> all_words(std::uint32_t value) { return hn::Set(Words(), value); }
  template <class T>
  static HWY_INLINE hn::Vec<hn::Rebind<T, Floats>> load(const Column<T>& column, std::size_t at) {
    return hn::Load(hn::Rebind<T, Floats>(), column.data() + at);
  }

  static HWY_INLINE V load(const Column<Half>& column, std::size_t at) {
    return hn::BitCast(Floats(), hn::ShiftLeft<16>(hn::PromoteTo(Words(), load<Half>(column, at))));
  }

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

  HWY_INLINE M may_be_open(const Node& node, std::size_t at) const {
    const std::uint32_t bit = 1U << hour_ % 32;
    if (node.is_branch()) {
      const std::vector<HourColumns>& hours = static_cast<const Branch&>(node).hours;
      if (hours.empty()) return hn::FirstN(Floats(), kLanes);
      return hn::RebindMask(Floats(), hn::TestBit(load(hours[0].words[hour_ / 32], at), all_words(bit)));
    }
    const auto ids = hn::BitCast(Ints(), load(static_cast<const Leaf&>(node).timetable, at));
    const auto words = hn::MaskedGatherIndexOr(
        all_words(bit), hn::RebindMask(Words(), hn::Ge(ids, hn::Zero(Ints()))), Words(),
        &timetables_[0].possible_hours[hour_ / 32],
        hn::Mul(hn::Max(ids, hn::Zero(Ints())), hn::Set(Ints(), sizeof(Timetable) / sizeof(std::uint32_t))));
    return hn::RebindMask(Floats(), hn::TestBit(words, all_words(bit)));
  }

  HWY_INLINE V least_idle_hours(const Columns& in, std::size_t at) const {
    const auto tick = load(in.tick, at);
    const V ticks = hn::ConvertTo(Floats(), hn::Max(hn::Sub(hn::Set(Ints(), tick_), tick), hn::Zero(Ints())));
    const M never = hn::RebindMask(Floats(), hn::Eq(tick, hn::Set(Ints(), kNeverTick)));
    return hn::IfThenElse(never, hn::Inf(Floats()),
                          hn::Mul(ticks, all(static_cast<float>(kTickMs / 3600e3 * kShrink))));
  }

  // Rounding to float32 keeps order, so a value within a limit is still within the rounded limit.
  HWY_INLINE M passes_filters(const Node& node, std::size_t at) const {
    const Filters& filters = query_.filters;
    const Columns& in = node.columns();
    M passes = hn::FirstN(Floats(), kLanes);
    if (marks_ != 0)
      passes =
          hn::RebindMask(Floats(), hn::Eq(hn::And(load(in.marks, at), all_words(marks_)), all_words(marks_)));
    if (filters.min_rating > 0)
      passes = hn::And(passes, hn::Ge(load(in.rating, at), all(static_cast<float>(filters.min_rating))));
    if (filters.price) {
      passes = hn::And(passes, hn::Le(load(in.low.price, at), all(static_cast<float>(filters.price->high))));
      passes =
          hn::And(passes, hn::Ge(load(node.high().price, at), all(static_cast<float>(filters.price->low))));
    }
    return passes;
  }

  const Query& query_;
  std::span<const Timetable> timetables_;
  Scorer<Floats> scorer_;
  boost::container::small_vector<Range, 8> ranges_;
  std::array<float, 3> origin_;
  float radius_km2_;
  float least_reach_km2_;
  std::int32_t tick_;
  unsigned hour_;
  std::uint32_t marks_;
  bool is_filtered_;
};

}  // namespace cerca::index::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
