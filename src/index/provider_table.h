#pragma once

#include <cstdint>
#include <vector>

#include "index/provider.h"

namespace cerca::index {

// Providers by a hash, in a trie whose copies share what neither has changed. It does not own the providers:
// the tree of the same snapshot does.
class ProviderTable {
 public:
  void insert(std::uint32_t hash, const IndexedProvider* provider);
  void erase(std::uint32_t hash, const IndexedProvider* provider);

  // Visits each provider that was inserted with this hash, and perhaps a few others.
  template <class Visit>
  void for_each(std::uint32_t hash, Visit&& visit) const {
    if (root_) visit_matches(*root_, 0, key_of(hash, nullptr), visit);
  }

 private:
  // A key is a provider's address, which has 44 bits that matter, above some bits of its hash. The trie goes
  // by its digits from the lowest, so past the hash the address keeps many equal names in small buckets.
  using Key = std::uint64_t;
  static constexpr int kHashBits = 20;
  static constexpr int kDigitBits = 4;
  static constexpr Key kHashMask = (Key{1} << kHashBits) - 1;
  static constexpr std::size_t kAlignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;

  struct Node : Counted<Node> {
    Node() = default;
    static void destroy(const Node* node) { delete node; }

    std::vector<Ref<Node>> children;  // Empty in a bucket.
    std::vector<Key> keys;
  };

  static Key key_of(std::uint32_t hash, const IndexedProvider* provider) {
    return reinterpret_cast<std::uintptr_t>(provider) / kAlignment << kHashBits | (hash & kHashMask);
  }
  static const IndexedProvider& provider_of(Key key) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return *reinterpret_cast<const IndexedProvider*>((key >> kHashBits) * kAlignment);
  }
  static std::size_t digit(Key key, int depth) {
    return key >> (depth * kDigitBits) & ((1U << kDigitBits) - 1);
  }

  template <class Visit>
  static void visit_matches(const Node& node, int depth, Key hash, Visit& visit) {
    for (const Key key : node.keys) {
      if ((key & kHashMask) == hash) visit(provider_of(key));
    }
    if (depth < kHashBits / kDigitBits && !node.children.empty())
      return visit_matches(*node.children[digit(hash, depth)], depth + 1, hash, visit);
    for (const Ref<Node>& child : node.children) visit_matches(*child, depth + 1, hash, visit);
  }

  // The bucket for a key, private to this table, and its depth.
  std::pair<Node*, int> own_bucket(Key key);

  Ref<Node> root_;
};

}  // namespace cerca::index
