#include "index/block.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "index/values.h"
#include "threads/work_limit.h"

namespace cerca::index {
namespace {

// Returns the one that is kept, which may be another thread's.
template <class T>
const T& keep_first(std::unique_ptr<const T> made, std::atomic<const T*>& place) {
  const T* kept = nullptr;
  return place.compare_exchange_strong(kept, made.get(), std::memory_order_acq_rel) ? *made.release() : *kept;
}

}  // namespace

const Block& BlockHolder::offer(std::unique_ptr<const Block> block) const {
  return keep_first(std::move(block), block_);
}

void BlockHolder::reset() {
  if (get() != nullptr) delete block_.exchange(nullptr);
}

Block::Block(const Branch& branch, const Vocabulary& vocabulary)
    : names_(std::to_underlying(stored_slot<NameSlot>(vocabulary.fields->stored().names))),
      numbers_(std::to_underlying(stored_slot<NumberSlot>(vocabulary.fields->stored().numbers))) {
  threads::spend(Bitmap::kBits);
  for (std::size_t child = 0; child < branch.count; ++child) {
    if (branch.children[child]->is_branch()) continue;
    const auto& leaf = static_cast<const Leaf&>(*branch.children[child]);
    leaf.prefetch_targets();
    occupied.set_lanes(child, (1U << leaf.count) - 1);
    if (leaf.count == 0) continue;
    const BFloat16 least = std::ranges::min(std::span(leaf.reach_km2).first(leaf.count));
    least_reach_km2[child] = std::bit_cast<float>(std::uint32_t{least} << 16);
  }
  occupied.for_each([&](std::size_t bit) {
    const auto [provider, listing] = listing_at(branch, bit);
    if (provider->listings().size() == 1) return;
    has_siblings.set(bit);
    const auto category_of = [&](const IndexedListing& each) {
      return vocabulary.trades->spelling(each.spelling).category_id;
    };
    const auto is_alike = [&](const IndexedListing& other) {
      return &other != listing && category_of(other) == category_of(*listing);
    };
    if (std::ranges::any_of(provider->listings(), is_alike)) shares_category.set(bit);
  });
}

Block::~Block() {
  for (const auto& column : names_) delete column.load();
  for (const auto& column : numbers_) delete column.load();
}

const NameColumn& Block::make_names(NameSlot slot, const Branch& branch, const Vocabulary& vocabulary) const {
  std::vector<NameHolders> all;
  boost::unordered_flat_map<Id, std::size_t> positions;
  occupied.for_each([&](std::size_t bit) {
    const auto [provider, listing] = listing_at(branch, bit);
    threads::spend(1 + provider->keywords().size() / 2);
    for_each_name(vocabulary, *provider, *listing, slot, [&](Id id) {
      const auto [position, is_new] = positions.emplace(id, all.size());
      (is_new ? all.emplace_back(id) : all[position->second]).listings.set(bit);
    });
  });
  std::ranges::sort(all, {}, &NameHolders::id);
  auto column = NameColumn::make({}, all.size());
  std::ranges::copy(all, column->list().begin());
  return keep_first<NameColumn>(std::move(column), names_[std::to_underlying(slot)]);
}

const NumberColumn& Block::make_numbers(NumberSlot slot, const Branch& branch) const {
  threads::spend(2 * Bitmap::kBits);
  std::vector<std::pair<double, std::size_t>> sorted;
  occupied.for_each([&](std::size_t bit) {
    const auto [provider, listing] = listing_at(branch, bit);
    if (const double number = number_of(*provider, *listing, slot); !std::isnan(number))
      sorted.emplace_back(number, bit);
  });
  std::ranges::sort(sorted);
  NumberCodes head;
  std::vector<double> distinct;
  for (const auto& [number, bit] : sorted) {
    if (distinct.empty() || distinct.back() != number) distinct.push_back(number);
    head.codes[bit] = static_cast<std::uint8_t>(distinct.size() - 1);
    head.has_value.set(bit);
  }
  auto column = NumberColumn::make(head, distinct.size());
  std::ranges::copy(distinct, column->list().begin());
  return keep_first<NumberColumn>(std::move(column), numbers_[std::to_underlying(slot)]);
}

}  // namespace cerca::index
