#include "index/lanes.h"

#include <algorithm>
#include <cfloat>

namespace cerca::index {
namespace {

void set_hours(Node& node, std::size_t lane, const hours::WeekMask& mask) {
  if (node.hours.empty()) {
    if (mask == hours::kAlways) return;
    for (auto& column : node.hours.emplace_back().words) column.fill(~0U);
  }
  for (std::size_t word = 0; word < mask.size(); ++word) node.hours[0].words[word][lane] = mask[word];
}

void fill_lane(Leaf& leaf, std::size_t lane, const Vocabulary& vocabulary) {
  const Card& card = *leaf.cards[lane];
  const Entry& entry = card.entries()[leaf.entry[lane]];
  const Standing& standing = *card.standing;
  leaf.low.x[lane] = static_cast<float>(entry.point.x);
  leaf.low.y[lane] = static_cast<float>(entry.point.y);
  leaf.low.z[lane] = static_cast<float>(entry.point.z);
  leaf.low.trade[lane] = vocabulary.trades->spelling(entry.spelling).key;
  leaf.low.price[lane] = static_cast<float>(entry.price);
  leaf.reputation[lane] = static_cast<float>(standing.reputation.value);
  leaf.gate[lane] = static_cast<float>(standing.reputation.gate);
  leaf.availability[lane] =
      card.availability > 0 ? std::max(static_cast<float>(card.availability), FLT_MIN) : 0;
  leaf.reach_km2[lane] = static_cast<float>(card.reach_km * card.reach_km);
  leaf.tick[lane] = tick_of(card);
  leaf.rating[lane] = static_cast<float>(standing.history.mean);
  leaf.marks[lane] = standing.history.count < kNewcomerRatings ? kNewcomerMark : 0;
  for (const Id tag : card.tags()) leaf.marks[lane] |= mark_of_tag(tag);
  set_hours(
      leaf, lane,
      card.timetable == kNoId ? hours::kAlways : vocabulary.timetables->all[card.timetable].possible_hours);
}

// Combines one column's values over the lanes that hold something.
class Reducer {
 public:
  explicit Reducer(const Node& node) {
    for (std::size_t lane = 0; lane < node.count; ++lane) {
      if (node.low.trade[lane] != kEmptyLane) lanes_[count_++] = lane;
    }
  }

  bool is_empty() const { return count_ == 0; }

  template <class T, class Combine>
  T reduce(const Column<T>& column, T result, Combine combine) const {
    for (std::size_t i = 0; i < count_; ++i) result = combine(result, column[lanes_[i]]);
    return result;
  }

  template <class T>
  T least(const Column<T>& column) const {
    return reduce(column, column[lanes_[0]], std::ranges::min);
  }
  template <class T>
  T most(const Column<T>& column) const {
    return reduce(column, column[lanes_[0]], std::ranges::max);
  }
  std::uint32_t any(const Column<std::uint32_t>& column) const { return reduce(column, 0U, std::bit_or()); }

 private:
  Column<std::size_t> lanes_{};
  std::size_t count_ = 0;
};

}  // namespace

std::int32_t tick_of(const Card& card) {
  return card.last_active == kNever ? kNeverTick : tick_at_or_before(card.last_active) + 1;
}

void append_listing(Leaf& leaf, const Card& card, std::uint16_t entry, const Vocabulary& vocabulary) {
  const std::size_t lane = leaf.count++;
  leaf.cards[lane] = &card;
  leaf.entry[lane] = entry;
  fill_lane(leaf, lane, vocabulary);
}

void remove_listing(Leaf& leaf, const Card& card, std::uint16_t entry, const Vocabulary& vocabulary) {
  const std::size_t last = --leaf.count;
  for (std::size_t lane = 0; lane < last; ++lane) {
    if (leaf.cards[lane] != &card || leaf.entry[lane] != entry) continue;
    leaf.cards[lane].swap(leaf.cards[last]);
    leaf.entry[lane] = leaf.entry[last];
    fill_lane(leaf, lane, vocabulary);
  }
  leaf.cards[last].reset();
  leaf.low.trade[last] = kEmptyLane;
}

void bound_child(Branch& branch, std::size_t lane) {
  const Node& child = *branch.children[lane];
  const Reducer lanes(child);
  if (lanes.is_empty()) {
    branch.low.trade[lane] = branch.top.trade[lane] = kEmptyLane;
    return;
  }
  for (const auto axis : {&Extent::x, &Extent::y, &Extent::z}) {
    (branch.low.*axis)[lane] = lanes.least(child.low.*axis);
    (branch.top.*axis)[lane] = lanes.most(child.high().*axis);
  }
  branch.low.trade[lane] = lanes.least(child.low.trade);
  branch.top.trade[lane] = lanes.most(child.high().trade);
  branch.low.price[lane] = lanes.least(child.low.price);
  branch.top.price[lane] = lanes.reduce(child.high().price, 0.0F, [](float most, float price) {
    return price <= FLT_MAX ? std::max(most, price) : most;
  });
  for (const auto column : {&Columns::reputation, &Columns::gate, &Columns::availability, &Columns::reach_km2,
                            &Columns::rating}) {
    (branch.*column)[lane] = lanes.most(child.*column);
  }
  branch.tick[lane] = lanes.most(child.tick);
  branch.marks[lane] = lanes.any(child.marks);

  hours::WeekMask open = hours::kAlways;
  for (std::size_t word = 0; word < open.size() && !child.hours.empty(); ++word) {
    open[word] = lanes.any(child.hours[0].words[word]);
  }
  set_hours(branch, lane, open);
}

}  // namespace cerca::index
