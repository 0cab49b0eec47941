#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <vector>

#include "index/counted.h"

namespace cerca::feedback {

// A well-mixed hash.
using Key = std::uint64_t;

// A hash table in shards, whose copies share those that neither has changed.
template <class Value>
class SharedMap {
 public:
  bool is_empty() const { return size_ == 0; }

  const Value* find(Key key) const {
    if (is_empty()) return nullptr;
    const Shard& shard = *(*shards_)[key % kShards];
    const auto found = shard.find(key);
    return found != shard.end() ? &found->second : nullptr;
  }

  void set(Key key, Value value) {
    size_ += edit(key).insert_or_assign(key, std::move(value)).second ? 1 : 0;
  }
  void erase(Key key) { size_ -= edit(key).erase(key); }

 private:
  static constexpr std::size_t kShards = 256;
  using Shard = boost::unordered_flat_map<Key, Value>;

  Shard& edit(Key key) {
    auto& shards = shards_.edit();
    shards.resize(kShards);
    return shards[key % kShards].edit();
  }

  index::CopyOnWrite<std::vector<index::CopyOnWrite<Shard>>> shards_;
  std::size_t size_ = 0;
};

}  // namespace cerca::feedback
