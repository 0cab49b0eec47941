#include "index/lanes.h"

#include <algorithm>
#include <cfloat>

#include "index/values.h"
#include "text/assert.h"

namespace cerca::index {
namespace {

void set_hours(Branch& node, std::size_t lane, const hours::WeekMask& mask) {
  if (node.hours.empty()) {
    if (mask == hours::kAlways) return;
    for (auto& column : node.hours.emplace_back().words) column.fill(~0U);
  }
  for (std::size_t word = 0; word < mask.size(); ++word) node.hours[0].words[word][lane] = mask[word];
}

BFloat16 gate_of(const IndexedProvider& provider) {
  return bfloat16_at_or_above(static_cast<float>(provider.reputation->estimate.gate));
}

BFloat16 availability_of(const IndexedProvider& provider) {
  return bfloat16_at_or_above(
      provider.availability > 0 ? std::max(static_cast<float>(provider.availability), FLT_MIN) : 0);
}

BFloat16 reach_km2_of(const IndexedProvider& provider) {
  return bfloat16_at_or_above(static_cast<float>(provider.reach_km * provider.reach_km));
}

void fill_lane(const Bucket& listings, std::size_t lane, const Vocabulary& vocabulary, Leaf& leaf) {
  const IndexedProvider& provider = *listings.providers[lane];
  const IndexedListing& entry = provider.listings()[listings.positions[lane]];
  const Reputation& reputation = *provider.reputation;
  leaf.low.x[lane] = static_cast<float>(entry.point.x);
  leaf.low.y[lane] = static_cast<float>(entry.point.y);
  leaf.low.z[lane] = static_cast<float>(entry.point.z);
  leaf.low.trade[lane] = vocabulary.trades->spelling(entry.spelling).key;
  leaf.low.price[lane] = static_cast<float>(entry.price);
  leaf.reputation[lane] = static_cast<float>(reputation.estimate.value);
  leaf.gate[lane] = gate_of(provider);
  leaf.availability[lane] = availability_of(provider);
  leaf.reach_km2[lane] = reach_km2_of(provider);
  leaf.tick[lane] = tick_of(provider);
  leaf.rating[lane] = bfloat16_at_or_above(static_cast<float>(reputation.history.mean));
  leaf.keyword_bits[lane] = reputation.history.count < kNewcomerRatings ? kNewcomerBit : 0;
  for (const Keyword keyword : provider.keywords()) leaf.keyword_bits[lane] |= bit_of(keyword);
  leaf.timetable[lane] = provider.timetable;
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
  branch.keyword_bits[lane] = reduce(in, in.keyword_bits, 0U, std::bit_or());

  set_hours(branch, lane, possible_hours(child, vocabulary));
}

void bound_numbers(const Node& child, Branch& branch, std::size_t lane, const Vocabulary& vocabulary) {
  const auto* below = child.is_branch() ? static_cast<const Branch*>(&child) : nullptr;
  if (below != nullptr && below->numbers.empty()) return;
  constexpr auto kFirst = std::to_underlying(Branch::kFirstBoundedSlot);
  branch.numbers.resize(std::to_underlying(stored_slot<NumberSlot>(vocabulary.fields->stored().numbers)) -
                        kFirst);
  for (std::size_t i = 0; i < branch.numbers.size(); ++i) {
    float low = INFINITY;
    float high = -INFINITY;
    for (std::size_t at = 0; at < child.count; ++at) {
      if (below != nullptr) {
        low = std::min(low, below->numbers[i].low[at]);
        high = std::max(high, below->numbers[i].high[at]);
        continue;
      }
      const IndexedProvider& provider = *static_cast<const Leaf&>(child).providers[at];
      // With a NaN as their second argument, these give the first.
      const float value =
          as_float(number_of(provider, provider.listings()[0], static_cast<NumberSlot>(kFirst + i)));
      low = std::min(low, value);
      high = std::max(high, value);
    }
    branch.numbers[i].low[lane] = low;
    branch.numbers[i].high[lane] = high;
  }
}

}  // namespace

std::int32_t tick_of(const IndexedProvider& provider) {
  return provider.last_active == kNever ? kNeverTick : tick_at_or_before(provider.last_active) + 1;
}

Sketch sketch_of(const IndexedProvider& provider) {
  const auto [x, y, z] = provider.listings()[0].point;
  const bool is_in_one_place = std::ranges::all_of(provider.listings(), [&](const IndexedListing& listing) {
    return listing.point.x == x && listing.point.y == y && listing.point.z == z;
  });
  return {.provider = &provider,
          .x = is_in_one_place ? static_cast<float>(x) : NAN,
          .y = static_cast<float>(y),
          .z = static_cast<float>(z),
          .tick = tick_of(provider),
          .reputation = bfloat16_at_or_above(static_cast<float>(provider.reputation->estimate.value)),
          .gate = gate_of(provider),
          .availability = availability_of(provider),
          .reach_km2 = reach_km2_of(provider)};
}

void append_listing(Bucket& listings, const IndexedProvider& provider, std::uint16_t position,
                    const Vocabulary& vocabulary) {
  CERCA_ASSERT(listings.count < kLanes);
  const std::size_t lane = listings.count++;
  listings.providers[lane] = &provider;
  listings.positions[lane] = position;
  refill_lane(listings, lane, vocabulary);
}

void remove_listing(Bucket& listings, const IndexedProvider& provider, std::uint16_t position,
                    const Vocabulary& vocabulary) {
  std::size_t lane = 0;
  while (lane < listings.count &&
         (listings.providers[lane] != &provider || listings.positions[lane] != position))
    ++lane;
  CERCA_ASSERT(lane < listings.count);
  const std::size_t last = --listings.count;
  if (lane != last) {
    listings.providers[lane].swap(listings.providers[last]);
    listings.positions[lane] = listings.positions[last];
    refill_lane(listings, lane, vocabulary);
  }
  listings.providers[last].reset();
  if (listings.kind == Node::Kind::leaf) static_cast<Leaf&>(listings).low.trade[last] = kEmptyLane;
}

void bound_child(Branch& branch, std::size_t lane, const Vocabulary& vocabulary) {
  const Node& child = *branch.children[lane];
  branch.branch_lanes = (branch.branch_lanes & ~(1U << lane)) | (child.is_branch() ? 1U << lane : 0);
  if (child.kind != Node::Kind::bucket) {
    branch.block.reset();
    bound_numbers(child, branch, lane, vocabulary);
    return bound_lane(child, branch, lane, vocabulary);
  }
  const auto& bucket = static_cast<const Bucket&>(child);
  bucket.prefetch_targets();
  for (std::size_t at = 0; at < bucket.count; ++at)
    __builtin_prefetch(bucket.providers[at]->reputation.get());
  Leaf columns;
  columns.count = bucket.count;
  for (std::size_t at = 0; at < bucket.count; ++at) fill_lane(bucket, at, vocabulary, columns);
  bound_lane(columns, branch, lane, vocabulary);
}

}  // namespace cerca::index
