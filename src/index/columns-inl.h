// Reads a node's columns as vectors. Highway includes this file once for each processor target.
#if defined(CERCA_INDEX_COLUMNS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CERCA_INDEX_COLUMNS_INL_H
#undef CERCA_INDEX_COLUMNS_INL_H
#else
#define CERCA_INDEX_COLUMNS_INL_H
#endif

#include <hwy/highway.h>

#include "index/node.h"
#include "index/query.h"

HWY_BEFORE_NAMESPACE();
namespace cerca::index::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A vector may be narrower than a node, so each function takes the lanes from `at` on.
using Floats = hn::CappedTag<float, kLanes>;
using Ints = hn::RebindToSigned<Floats>;
using Words = hn::RebindToUnsigned<Floats>;
using LaneMask = hn::Mask<Floats>;

HWY_INLINE hn::Vec<Floats> all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE hn::Vec<Words> all_words(std::uint32_t value) { return hn::Set(Words(), value); }
HWY_INLINE LaneMask every_lane() { return hn::FirstN(Floats(), kLanes); }

template <class T>
HWY_INLINE hn::Vec<hn::Rebind<T, Floats>> load(const Column<T>& column, std::size_t at) {
  return hn::Load(hn::Rebind<T, Floats>(), column.data() + at);
}

HWY_INLINE hn::Vec<Floats> load(const Column<BFloat16>& column, std::size_t at) {
  return hn::BitCast(Floats(), hn::ShiftLeft<16>(hn::PromoteTo(Words(), load<BFloat16>(column, at))));
}

HWY_INLINE LaneMask has_bit(hn::Vec<Words> words, std::uint32_t bit) {
  return hn::RebindMask(Floats(), hn::TestBit(words, all_words(bit)));
}

HWY_INLINE LaneMask has_any_bit(hn::Vec<Words> words, std::uint32_t bits) {
  return hn::RebindMask(Floats(), hn::Ne(hn::And(words, all_words(bits)), hn::Zero(Words())));
}

// By their keys.
HWY_INLINE LaneMask may_have_trade(const Node& node, std::size_t at, std::int32_t first, std::int32_t last) {
  const auto apart = hn::Or(hn::Gt(load(node.columns().low.trade, at), hn::Set(Ints(), last)),
                            hn::Lt(load(node.high().trade, at), hn::Set(Ints(), first)));
  return hn::Not(hn::RebindMask(Floats(), apart));
}

// What the lanes' numbers of one slot lie between. Where a node does not say, that is everything.
struct LaneRange {
  hn::Vec<Floats> low;
  hn::Vec<Floats> high;
};

HWY_INLINE LaneRange range_of(NumberSlot slot, const Node& node, std::size_t at) {
  if (slot == NumberSlot::price) {
    const auto high = load(node.high().price, at);
    return {load(node.columns().low.price, at), hn::IfThenElse(hn::IsInf(high), all(-INFINITY), high)};
  }
  const NumberBounds* bounds = node.is_branch() ? static_cast<const Branch&>(node).bounds_of(slot) : nullptr;
  if (bounds != nullptr)
    return {hn::LoadU(Floats(), bounds->low.data() + at), hn::LoadU(Floats(), bounds->high.data() + at)};
  return {all(-INFINITY), slot == NumberSlot::rating ? load(node.columns().rating, at) : all(INFINITY)};
}

// Tells which lanes may have someone who is open in the hour of a search.
class OpenLanes {
 public:
  OpenLanes(const Index& index, const Query& query)
      : timetables_(index.vocabulary.timetables->all), has_moment_(query.moment) {
    const auto [weekday, hour] = query.moment ? hours::hour_of_week(query.moment->now) : hours::HourOfWeek();
    hour_of_week_ = static_cast<unsigned>(weekday * 24 + hour);
  }

  HWY_INLINE LaneMask of(const Node& node, std::size_t at) const {
    return in_any_of(hour_of_week_ / 32, 1U << hour_of_week_ % 32, node, at);
  }

  LaneMask in_any_of(const hours::WeekMask& hours, const Node& node, std::size_t at) const {
    LaneMask lanes = hn::Not(every_lane());
    for (std::size_t word = 0; word < hours.size(); ++word) {
      if (hours[word] != 0) lanes = hn::Or(lanes, in_any_of(word, hours[word], node, at));
    }
    return lanes;
  }

 private:
  HWY_INLINE LaneMask in_any_of(std::size_t word, std::uint32_t bits, const Node& node,
                                std::size_t at) const {
    if (!has_moment_ || timetables_.empty()) return every_lane();
    if (node.is_branch()) {
      const std::vector<HourColumns>& hours = static_cast<const Branch&>(node).hours;
      return hours.empty() ? every_lane() : has_any_bit(load(hours[0].words[word], at), bits);
    }
    const auto ids = hn::BitCast(Ints(), load(static_cast<const Leaf&>(node).timetable, at));
    const auto offsets =
        hn::Mul(hn::Max(ids, hn::Zero(Ints())), hn::Set(Ints(), sizeof(Timetable) / sizeof(std::uint32_t)));
    return has_any_bit(
        hn::MaskedGatherIndexOr(all_words(bits), hn::RebindMask(Words(), hn::Ge(ids, hn::Zero(Ints()))),
                                Words(), &timetables_[0].possible_hours[word], offsets),
        bits);
  }

  std::span<const Timetable> timetables_;
  bool has_moment_;
  unsigned hour_of_week_;
};

}  // namespace cerca::index::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
