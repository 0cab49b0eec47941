#include "index/partition.h"

#include <sys/mman.h>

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

struct Part {
  std::span<Item> items;
  BestSignals best_signals{};

  std::size_t size() const { return items.size(); }
};

// Hands the pages of spent items back to the system, so that a build peaks at no more than its result.
void release(std::span<Item> items) {
  constexpr std::size_t kPage = 4096;
  void* first = items.data();
  std::size_t bytes = items.size_bytes();
  if (bytes > 64 * kPage && std::align(kPage, kPage, first, bytes) != nullptr)
    madvise(first, bytes / kPage * kPage, MADV_DONTNEED);
}

class Builder {
 public:
  Builder(const Part& all, Shape shape, const Vocabulary& vocabulary)
      : shape_(shape), vocabulary_(vocabulary), newest_(all.best_signals[kActivity - kReputation]) {
    for (const Item& item : all.items) newest_ = std::max(newest_, item.at[kActivity]);
  }

  Ref<Node> build(const Part& part) const {
    return part.size() <= shape_.lanes ? leaf(part.items) : branch(part);
  }

 private:
  Ref<Node> leaf(std::span<Item> items) const {
    const Ref<Bucket> leaf = shape_.mixes_trades ? new Bucket : new Leaf;
    for (const Item& item : items) append_listing(*leaf, *item.provider, item.position, vocabulary_);
    return leaf;
  }

  // Cuts the largest part until the lanes run out, or each part fills one leaf or one branch of leaves.
  Ref<Node> branch(const Part& whole) const {
    const Ref<Branch> branch = new Branch;
    const std::size_t bottom_size = shape_.fill * shape_.lanes;
    const std::size_t unit = whole.size() <= bottom_size ? shape_.fill : bottom_size;
    if (unit == shape_.fill) {
      for (const Item& item : whole.items)
        __builtin_prefetch(item.provider, 1), __builtin_prefetch(item.provider + 1);
    }
    Column<Part> parts{whole};
    Column<std::int8_t*> links{};  // The side of a cut that leads to each part.
    std::size_t count = 1;
    for (; count < shape_.lanes; ++count) {
      const auto largest = std::ranges::max_element(parts, {}, &Part::size) - parts.begin();
      Part& part = parts[largest];
      if (part.size() <= unit) break;
      Cut& cut = branch->cuts[count - 1];
      const std::size_t low_size = divide(part, unit, cut);
      parts[count] = {part.items.subspan(low_size), part.best_signals};
      part.items = part.items.first(low_size);
      if (links[largest] != nullptr) *links[largest] = static_cast<std::int8_t>(~(count - 1));
      cut.next = {static_cast<std::int8_t>(largest), static_cast<std::int8_t>(count)};
      links[largest] = &cut.next.front();
      links[count] = &cut.next.back();
    }
    branch->count = static_cast<std::uint8_t>(count);
    branch->size = branch->size_when_built = static_cast<std::uint32_t>(whole.size());
    branch->best_signals = whole.best_signals;
    for (std::size_t lane = 0; lane < count; ++lane) {
      branch->children[lane] = build(parts[lane]);
      bound_child(*branch, lane, vocabulary_);
      release(parts[lane].items);
    }
    return branch;
  }

  // Reorders the items about a cut, and returns how many are below it.
  std::size_t divide(Part& part, std::size_t unit, Cut& cut) const {
    const std::span<Item> items = part.items;
    const Box box(items);
    if (const std::optional<Axis> axis = grouping_axis(items, box)) {
      if (const std::size_t low_size = divide_between_values(items, *axis, cut)) return low_size;
      cut.axis = *axis;
    } else {
      for (std::size_t i = 0; i < part.best_signals.size(); ++i)
        part.best_signals[i] = std::max(part.best_signals[i], box.high[kReputation + i]);
      cut.axis = widest_axis(box, part.best_signals);
    }
    const std::size_t low_size = (items.size() + unit - 1) / unit / 2 * unit;
    std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(low_size), {},
                             [axis = cut.axis](const Item& item) { return item.key(axis); });
    std::tie(cut.value, cut.tie) = items[low_size].key(cut.axis);
    return low_size;
  }

  // What keeps apart listings that seldom compete in one search, if the box has such.
  std::optional<Axis> grouping_axis(std::span<const Item> items, const Box& box) const {
    const auto varies = [&](Axis axis) { return box.low[axis] != box.high[axis]; };
    // A city that a region's edge crosses stays whole, or each search there would walk two trees.
    if (varies(kRegion) && box.width_km() >= kCityKm) return kRegion;
    if (!shape_.mixes_trades) {
      if (varies(kCategory)) return kCategory;
      return varies(kTrade) ? std::optional(kTrade) : std::nullopt;
    }
    // A category of many trades is searched in this tree, and so has a part of its own.
    const auto is_wide = [&](const Item& item) {
      return vocabulary_.trades->count_in(item.at[kCategory]) > shape_.lanes;
    };
    return varies(kCategory) && std::ranges::any_of(items, is_wide) ? std::optional(kCategory) : std::nullopt;
  }

  // Keeps each value whole. Declines for small trades, which would leave their blocks mostly empty.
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
    const std::size_t enough =
        std::clamp(items.size() / kLanes, shape_.lanes / 2, shape_.lanes * shape_.lanes);
    if (axis != kRegion && equal < enough) return 0;
    const bool before = past == items.end() || (first != items.begin() && middle - first < past - middle);
    cut.axis = axis;
    cut.value = before ? median : median + 1;
    return static_cast<std::size_t>((before ? first : past) - items.begin());
  }

  // By about how much score the default configuration gives across each. Listings far below the best seldom
  // win on score, but may be the nearest, so they are cut by place.
  Axis widest_axis(const Box& box, const BestSignals& best_signals) const {
    constexpr double kScorePerKm = 0.03;  // Near the user, where the best are and the curve is flat.
    constexpr double kHalfLifeTicks = 48 * 3600e3 / kTickMs;
    constexpr double kUsualShortfall = 0.05;  // Of a page's last result.

    const auto activity = [&](std::uint32_t tick) { return std::exp2((newest_ - tick) / -kHalfLifeTicks); };
    const auto gain = [&](Axis axis, std::uint32_t from, std::uint32_t to) {
      if (axis == kActivity) return 0.2 * (activity(to) - activity(from));
      return (axis == kReputation ? 0.25 : 0.1) * (to - from) / kUnit;
    };
    double shortfall = 0;
    for (const Axis axis : {kReputation, kActivity, kAvailability})
      shortfall += gain(axis, box.high[axis], best_signals[axis - kReputation]) / kUsualShortfall;
    std::array<double, kAxes> score{};
    for (const Axis axis : {kX, kY, kZ}) score[axis] = box.width(axis) * geo::kEarthRadiusKm * kScorePerKm;
    for (const Axis axis : {kReputation, kActivity, kAvailability})
      score[axis] = gain(axis, box.low[axis], box.high[axis]) / (1 + shortfall * shortfall);
    return static_cast<Axis>(std::max_element(score.begin() + kX, score.end()) - score.begin());
  }

  Shape shape_;
  const Vocabulary& vocabulary_;
  std::uint32_t newest_;  // Stands for "now": an index never reads the clock.
};

}  // namespace

Item::Item(const IndexedProvider& owner, std::uint16_t listing_position, const Vocabulary& vocabulary)
    : position(listing_position), provider(&owner) {
  const IndexedListing& listing = owner.listings()[position];
  const Spelling& spelling = vocabulary.trades->spelling(listing.spelling);
  at = {geo::region_of(listing.cell),
        spelling.category_id,
        static_cast<std::uint32_t>(spelling.key),
        fixed_point(listing.point.x),
        fixed_point(listing.point.y),
        fixed_point(listing.point.z),
        fixed_point(owner.reputation->estimate.value),
        static_cast<std::uint32_t>(tick_of(owner) - kNeverTick),
        fixed_point(owner.availability)};
}

Ref<Node> build_tree(std::vector<Item> items, Shape shape, BestSignals best_signals,
                     const Vocabulary& vocabulary) {
  const Part all{items, best_signals};
  return Builder(all, shape, vocabulary).build(all);
}

std::size_t route(const Branch& branch, const Item& item) {
  for (const Cut* cut = branch.cuts.data();;) {
    const std::int8_t next = cut->next[item.key(cut->axis) < std::pair(cut->value, cut->tie) ? 0 : 1];
    if (next >= 0) return static_cast<std::uint8_t>(next);
    cut = &branch.cuts[~next];
  }
}

}  // namespace cerca::index
