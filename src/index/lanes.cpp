#include "index/lanes.h"

#include <algorithm>
#include <cfloat>

namespace cerca::index {
namespace {

void set_hours(Branch& node, std::size_t lane, const hours::WeekMask& mask) {
  if (node.hours.empty()) {
    if (mask == hours::kAlways) return;
    for (auto& column : node.hours.emplace_back().words) column.fill(~0U);
  }
  for (std::size_t word = 0; word < mask.size(); ++word) node.hours[0].words[word][lane] = mask[word];
}

void fill_lane(const Bucket& listings, std::size_t lane, const Vocabulary& vocabulary, Leaf& leaf) {
  const Card& card = *listings.cards[lane];
  const Entry& entry = card.entries()[listings.entry[lane]];
  const Standing& standing = *card.standing;
  leaf.low.x[lane] = static_cast<float>(entry.point.x);
  leaf.low.y[lane] = static_cast<float>(entry.point.y);
  leaf.low.z[lane] = static_cast<float>(entry.point.z);
  leaf.low.trade[lane] = vocabulary.trades->spelling(entry.spelling).key;
  leaf.low.price[lane] = static_cast<float>(entry.price);
  leaf.reputation[lane] = static_cast<float>(standing.reputation.value);
  leaf.gate[lane] = half_at_or_above(static_cast<float>(standing.reputation.gate));
  leaf.availability[lane] =
      half_at_or_above(card.availability > 0 ? std::max(static_cast<float>(card.availability), FLT_MIN) : 0);
  leaf.reach_km2[lane] = half_at_or_above(static_cast<float>(card.reach_km * card.reach_km));
  leaf.tick[lane] = tick_of(card);
  leaf.rating[lane] = half_at_or_above(static_cast<float>(standing.history.mean));
  leaf.marks[lane] = standing.history.count < kNewcomerRatings ? kNewcomerMark : 0;
  for (const Id tag : card.tags()) leaf.marks[lane] |= mark_of_tag(tag);
  leaf.timetable[lane] = card.timetable;
}

void refill_lane(Bucket& listings, std::size_t lane, const Vocabulary& vocabulary) {
  if (listings.kind == Node::Kind::leaf) fill_lane(listings, lane, vocabulary, static_cast<Leaf&>(listings));
}

// Combines a column's values over the lanes that hold something.
template <class T>
T reduce(const Columns& of, const Column<T>& column, T none, auto combine) {
  T result = none;
  for (std::size_t lane = 0; lane < kLanes; ++lane)
    result = combine(result, of.low.trade[lane] == kEmptyLane ? none : column[lane]);
  return result;
}

hours::WeekMask possible_hours(const Node& node, const Vocabulary& vocabulary) {
  hours::WeekMask open{};
  if (node.is_branch()) {
    const auto& branch = static_cast<const Branch&>(node);
    if (branch.hours.empty()) return hours::kAlways;
    for (std::size_t word = 0; word < open.size(); ++word)
      open[word] = reduce(branch, branch.hours[0].words[word], 0U, std::bit_or());
    return open;
  }
  for (const Id id : std::span(static_cast<const Leaf&>(node).timetable).first(node.count)) {
    if (id == kNoId) return hours::kAlways;
    std::ranges::transform(open, vocabulary.timetables->all[id].possible_hours, open.begin(), std::bit_or());
  }
  return open;
}

void bound_lane(const Node& child, Branch& branch, std::size_t lane, const Vocabulary& vocabulary) {
  const Columns& in = child.columns();
  const auto least = [&]<class T>(const Column<T>& column) {
    return reduce(in, column, std::numeric_limits<T>::max(), [](T a, T b) { return std::min(a, b); });
  };
  const auto most = [&]<class T>(const Column<T>& column) {
    return reduce(in, column, std::numeric_limits<T>::lowest(), [](T a, T b) { return std::max(a, b); });
  };
  if (most(in.low.trade) < 0) {
    branch.low.trade[lane] = branch.top.trade[lane] = kEmptyLane;
    return;
  }
  for (const auto axis : {&Extent::x, &Extent::y, &Extent::z}) {
    (branch.low.*axis)[lane] = least(in.low.*axis);
    (branch.top.*axis)[lane] = most(child.high().*axis);
  }
  branch.low.trade[lane] = least(in.low.trade);
  branch.top.trade[lane] = most(child.high().trade);
  branch.low.price[lane] =
      reduce(in, in.low.price, INFINITY, [](float a, float b) { return std::min(a, b); });
  branch.top.price[lane] = reduce(in, child.high().price, 0.0F, [](float highest, float price) {
    return price <= FLT_MAX ? std::max(highest, price) : highest;
  });
  for (const auto column : {&Columns::gate, &Columns::availability, &Columns::reach_km2, &Columns::rating})
    (branch.*column)[lane] = most(in.*column);
  branch.reputation[lane] = most(in.reputation);
  branch.tick[lane] = most(in.tick);
  branch.marks[lane] = reduce(in, in.marks, 0U, std::bit_or());

  set_hours(branch, lane, possible_hours(child, vocabulary));
}

}  // namespace

std::int32_t tick_of(const Card& card) {
  return card.last_active == kNever ? kNeverTick : tick_at_or_before(card.last_active) + 1;
}

void append_listing(Bucket& listings, const Card& card, std::uint16_t entry, const Vocabulary& vocabulary) {
  const std::size_t lane = listings.count++;
  listings.cards[lane] = &card;
  listings.entry[lane] = entry;
  refill_lane(listings, lane, vocabulary);
}

void remove_listing(Bucket& listings, const Card& card, std::uint16_t entry, const Vocabulary& vocabulary) {
  const std::size_t last = --listings.count;
  for (std::size_t lane = 0; lane < last; ++lane) {
    if (listings.cards[lane] != &card || listings.entry[lane] != entry) continue;
    listings.cards[lane].swap(listings.cards[last]);
    listings.entry[lane] = listings.entry[last];
    refill_lane(listings, lane, vocabulary);
  }
  listings.cards[last].reset();
  if (listings.kind == Node::Kind::leaf) static_cast<Leaf&>(listings).low.trade[last] = kEmptyLane;
}

void bound_child(Branch& branch, std::size_t lane, const Vocabulary& vocabulary) {
  const Node& child = *branch.children[lane];
  branch.branch_lanes = (branch.branch_lanes & ~(1U << lane)) | (child.is_branch() ? 1U << lane : 0);
  if (child.kind != Node::Kind::bucket) return bound_lane(child, branch, lane, vocabulary);
  const auto& bucket = static_cast<const Bucket&>(child);
  bucket.prefetch_targets();
  for (std::size_t at = 0; at < bucket.count; ++at) __builtin_prefetch(bucket.cards[at]->standing.get());
  Leaf columns;
  columns.count = bucket.count;
  for (std::size_t at = 0; at < bucket.count; ++at) fill_lane(bucket, at, vocabulary, columns);
  bound_lane(columns, branch, lane, vocabulary);
}

}  // namespace cerca::index
