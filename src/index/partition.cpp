#include "index/partition.h"

#include <algorithm>
#include <cmath>

namespace cerca::index {
namespace {

constexpr double kUnit = 1U << 30;
constexpr double kCityKm = 80;

std::uint32_t fixed_point(double from_minus_one_to_one) {
  return static_cast<std::uint32_t>((from_minus_one_to_one + 1) * kUnit);
}

struct Box {
  explicit Box(std::span<const Item> items) : low(items[0].at), high(items[0].at) {
    for (const Item& item : items) {
      for (std::size_t axis = 0; axis < kAxes; ++axis) {
        low[axis] = std::min(low[axis], item.at[axis]);
        high[axis] = std::max(high[axis], item.at[axis]);
      }
    }
  }

  double width(Axis axis) const { return (high[axis] - low[axis]) / kUnit; }
  double width_km() const { return std::max({width(kX), width(kY), width(kZ)}) * geo::kEarthRadiusKm; }

  std::array<std::uint32_t, kAxes> low;
  std::array<std::uint32_t, kAxes> high;
};

class Builder {
 public:
  Builder(std::span<const Item> items, Shape shape, const Vocabulary& vocabulary)
      : shape_(shape), vocabulary_(vocabulary) {
    for (const Item& item : items) newest_ = std::max(newest_, item.at[kActivity]);
  }

  Ref<Node> build(std::span<Item> items) const {
    return items.size() <= shape_.lanes ? leaf(items) : branch(items);
  }

 private:
  Ref<Node> leaf(std::span<Item> items) const {
    const Ref<Leaf> leaf = new Leaf;
    for (const Item& item : items) append_listing(*leaf, *item.card, item.entry, vocabulary_);
    return leaf;
  }

  // Cuts the largest part until the lanes run out, or each part fills one leaf or one branch of leaves.
  Ref<Node> branch(std::span<Item> items) const {
    const Ref<Branch> branch = new Branch;
    const std::size_t bottom_size = shape_.fill * shape_.lanes;
    const std::size_t unit = items.size() <= bottom_size ? shape_.fill : bottom_size;
    Column<std::span<Item>> parts{items};
    Column<std::int8_t*> links{};  // The side of a cut that leads to each part.
    std::size_t count = 1;
    for (; count < shape_.lanes; ++count) {
      const auto largest = std::ranges::max_element(parts, {}, &std::span<Item>::size) - parts.begin();
      if (parts[largest].size() <= unit) break;
      Cut& cut = branch->cuts[count - 1];
      const std::size_t low_size = divide(parts[largest], unit, cut);
      parts[count] = parts[largest].subspan(low_size);
      parts[largest] = parts[largest].first(low_size);
      if (links[largest] != nullptr) *links[largest] = static_cast<std::int8_t>(~(count - 1));
      cut.next = {static_cast<std::int8_t>(largest), static_cast<std::int8_t>(count)};
      links[largest] = &cut.next.front();
      links[count] = &cut.next.back();
    }
    branch->count = static_cast<std::uint8_t>(count);
    branch->size = branch->size_when_built = static_cast<std::uint32_t>(items.size());
    for (std::size_t lane = 0; lane < count; ++lane) {
      branch->children[lane] = build(parts[lane]);
      bound_child(*branch, lane);
    }
    return branch;
  }

  // Reorders the items about a cut, and returns how many are below it.
  std::size_t divide(std::span<Item> items, std::size_t unit, Cut& cut) const {
    const Box box(items);
    for (const Axis axis : {kRegion, kCategory, kTrade}) {
      // A city that a region's edge crosses stays whole, or each search there would walk two trees.
      if (box.low[axis] == box.high[axis] || (axis == kRegion && box.width_km() < kCityKm)) continue;
      if (const std::size_t low_size = divide_between_values(items, axis, cut)) return low_size;
    }
    const std::size_t low_size = (items.size() + unit - 1) / unit / 2 * unit;
    cut.axis = widest_axis(box);
    std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(low_size), {},
                             [axis = cut.axis](const Item& item) { return item.key(axis); });
    std::tie(cut.value, cut.tie) = items[low_size].key(cut.axis);
    return low_size;
  }

  // Keeps each value whole. Declines for small subcategories: they share blocks, or a search of their
  // category would open a tree for each.
  std::size_t divide_between_values(std::span<Item> items, Axis axis, Cut& cut) const {
    const auto value_of = [axis](const Item& item) { return item.at[axis]; };
    const auto middle = items.begin() + std::ssize(items) / 2;
    std::ranges::nth_element(items, middle, {}, value_of);
    const std::uint32_t median = value_of(*middle);
    const auto first =
        std::partition(items.begin(), middle, [&](const Item& item) { return value_of(item) < median; });
    const auto past =
        std::partition(middle, items.end(), [&](const Item& item) { return value_of(item) == median; });
    const auto equal = static_cast<std::size_t>(past - first);
    if (axis == kTrade && equal < std::max(items.size() / kLanes, shape_.lanes / 2)) return 0;
    const bool before = past == items.end() || (first != items.begin() && middle - first < past - middle);
    cut.axis = axis;
    cut.value = before ? median : median + 1;
    return static_cast<std::size_t>((before ? first : past) - items.begin());
  }

  // By about how much score the default configuration gives across each.
  Axis widest_axis(const Box& box) const {
    constexpr double kScorePerKm = 0.03;  // Near the user, where the best are and the curve is flat.
    constexpr double kHalfLifeTicks = 48 * 3600e3 / kTickMs;

    const auto activity = [&](std::uint32_t tick) { return std::exp2((newest_ - tick) / -kHalfLifeTicks); };
    std::array<double, kAxes> score{};
    for (const Axis axis : {kX, kY, kZ}) score[axis] = box.width(axis) * geo::kEarthRadiusKm * kScorePerKm;
    score[kReputation] = 0.25 * box.width(kReputation);
    score[kActivity] = 0.2 * (activity(box.high[kActivity]) - activity(box.low[kActivity]));
    score[kAvailability] = 0.1 * box.width(kAvailability);
    return static_cast<Axis>(std::max_element(score.begin() + kX, score.end()) - score.begin());
  }

  Shape shape_;
  const Vocabulary& vocabulary_;
  std::uint32_t newest_ = 0;  // Stands for "now": an index never reads the clock.
};

}  // namespace

Item::Item(const Card& owner, std::uint16_t position, const Vocabulary& vocabulary)
    : entry(position), card(&owner) {
  const Entry& listing = owner.entries()[position];
  const Spelling& spelling = vocabulary.trades->spelling(listing.spelling);
  at = {geo::region_of(listing.cell),
        spelling.category_id,
        static_cast<std::uint32_t>(spelling.key),
        fixed_point(listing.point.x),
        fixed_point(listing.point.y),
        fixed_point(listing.point.z),
        fixed_point(owner.standing->reputation.value),
        static_cast<std::uint32_t>(tick_of(owner) - kNeverTick),
        fixed_point(owner.availability)};
}

Ref<Node> build_tree(std::span<Item> items, Shape shape, const Vocabulary& vocabulary) {
  return Builder(items, shape, vocabulary).build(items);
}

std::size_t route(const Branch& branch, const Item& item) {
  for (const Cut* cut = branch.cuts.data();;) {
    const std::int8_t next = cut->next[item.key(cut->axis) < std::pair(cut->value, cut->tie) ? 0 : 1];
    if (next >= 0) return static_cast<std::uint8_t>(next);
    cut = &branch.cuts[~next];
  }
}

}  // namespace cerca::index
