#include "index/provider_table.h"

#include <algorithm>
#include <utility>

#include "text/assert.h"

namespace cerca::index {
namespace {

constexpr std::size_t kBucketSize = 384;

// Doubling would waste a quarter of the table.
void append_frugally(std::vector<std::uint64_t>& keys, std::uint64_t key) {
  if (keys.size() == keys.capacity()) keys.reserve(keys.size() + keys.size() / 8 + 8);
  keys.push_back(key);
}

}  // namespace

std::pair<ProviderTable::Node*, int> ProviderTable::own_bucket(Key key) {
  if (!root_) root_ = new Node;
  Ref<Node>* slot = &root_;
  for (int depth = 0;; ++depth) {
    if ((*slot)->is_shared()) *slot = new Node(**slot);
    if ((*slot)->children.empty()) return {slot->get(), depth};
    slot = &(*slot)->children[digit(key, depth)];
  }
}

void ProviderTable::insert(std::uint32_t hash, const IndexedProvider* provider) {
  const auto [bucket, depth] = own_bucket(key_of(hash, provider));
  append_frugally(bucket->keys, key_of(hash, provider));
  if (bucket->keys.size() <= kBucketSize) return;
  for (int i = 0; i < 1 << kDigitBits; ++i) bucket->children.emplace_back(new Node);
  for (const Key key : std::exchange(bucket->keys, {}))
    append_frugally(bucket->children[digit(key, depth)]->keys, key);
}

void ProviderTable::erase(std::uint32_t hash, const IndexedProvider* provider) {
  std::vector<Key>& keys = own_bucket(key_of(hash, provider)).first->keys;
  const auto found = std::ranges::find(keys, key_of(hash, provider));
  CERCA_ASSERT(found != keys.end());
  *found = keys.back();
  keys.pop_back();
}

}  // namespace cerca::index
