#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "index/counted.h"

namespace cerca::feedback {

// A well-mixed hash.
using Key = std::uint64_t;

// A hash table in shards, whose copies share those that neither has changed. A search looks up a hundred keys
// that are in no cache, so a key's place follows from its bits alone, and can be fetched ahead.
template <class Value>
class SharedMap {
 public:
  bool is_empty() const { return size_ == 0; }

  // The default value if the key is absent.
  const Value& at(Key key) const {
    static const Value absent{};
    if (is_empty()) return absent;
    const Slots& slots = (*shards_)[key % kShards]->slots;
    return slots[place_of(key, slots)].value;
  }
  // Only if it is not empty.
  void prefetch(Key key) const {
    const Slots& slots = (*shards_)[key % kShards]->slots;
    __builtin_prefetch(&slots[home_of(key, slots)]);
  }

  void set(Key key, Value value) {
    Shard& shard = edit(key);
    if (2 * shard.size >= shard.slots.size()) {
      for (Slot& slot : std::exchange(shard.slots, Slots(2 * shard.slots.size())))
        put_back(std::move(slot), shard.slots);
    }
    Slot& slot = shard.slots[place_of(key, shard.slots)];
    const std::size_t added = slot.mark == 0 ? 1 : 0;
    slot = {mark_of(key), std::move(value)};
    shard.size += added;
    size_ += added;
  }

  void erase(Key key) {
    Shard& shard = edit(key);
    Slots& slots = shard.slots;
    std::size_t place = place_of(key, slots);
    if (std::exchange(slots[place], {}).mark == 0) return;
    --shard.size;
    --size_;
    // Those after it may have been pushed past it.
    for (place = next(place, slots); slots[place].mark != 0; place = next(place, slots))
      put_back(std::exchange(slots[place], {}), slots);
  }

 private:
  static constexpr std::size_t kShards = 256;

  struct Slot {
    Key mark = 0;  // 0 in a free one.
    Value value{};
  };
  using Slots = std::vector<Slot>;
  // Open addressing, about half full at most.
  struct Shard {
    Slots slots = Slots(4);
    std::size_t size = 0;
  };

  // The lowest bits chose the shard, so one of them is free to say that a slot is taken.
  static Key mark_of(Key key) { return key | 1; }
  static std::size_t home_of(Key key, const Slots& slots) { return key / kShards & (slots.size() - 1); }
  static std::size_t next(std::size_t place, const Slots& slots) { return (place + 1) & (slots.size() - 1); }
  // Where it is, or where it would go.
  static std::size_t place_of(Key key, const Slots& slots) {
    std::size_t place = home_of(key, slots);
    while (slots[place].mark != 0 && slots[place].mark != mark_of(key)) place = next(place, slots);
    return place;
  }
  static void put_back(Slot slot, Slots& slots) {
    const std::size_t place = place_of(slot.mark, slots);
    if (slot.mark != 0) slots[place] = std::move(slot);
  }

  Shard& edit(Key key) {
    auto& shards = shards_.edit();
    shards.resize(kShards);
    return shards[key % kShards].edit();
  }

  index::CopyOnWrite<std::vector<index::CopyOnWrite<Shard>>> shards_;
  std::size_t size_ = 0;
};

}  // namespace cerca::feedback
