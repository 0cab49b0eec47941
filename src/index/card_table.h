#pragma once

#include <cstdint>
#include <vector>

#include "index/card.h"

namespace cerca::index {

// Cards by a 32-bit hash, in a trie whose copies share what neither has changed. It does not own the cards:
// the tree of the same snapshot does.
class CardTable {
 public:
  void insert(std::uint32_t hash, const Card* card);
  void erase(std::uint32_t hash, const Card* card);

  template <class Visit>
  void for_each(std::uint32_t hash, Visit&& visit) const {
    if (root_) visit_matches(*root_, 0, hash, visit);
  }

 private:
  static constexpr int kDigitBits = 4;
  // Past the hash's digits the card's address goes on, so that many equal names still make small buckets.
  static constexpr int kHashDigits = 32 / kDigitBits;

  struct Node : Counted<Node> {
    Node() = default;
    static void destroy(const Node* node) { delete node; }

    std::vector<Ref<Node>> children;  // Empty in a bucket.
    std::vector<std::uint32_t> hashes;
    std::vector<const Card*> cards;
  };

  static std::size_t digit(std::uint32_t hash, const Card* card, int depth) {
    const std::uint64_t key = reinterpret_cast<std::uintptr_t>(card) / 16 << 32 | hash;
    return key >> (depth * kDigitBits) & ((1U << kDigitBits) - 1);
  }

  template <class Visit>
  static void visit_matches(const Node& node, int depth, std::uint32_t hash, Visit& visit) {
    for (std::size_t i = 0; i < node.hashes.size(); ++i) {
      if (node.hashes[i] == hash) visit(*node.cards[i]);
    }
    if (depth < kHashDigits && !node.children.empty()) {
      return visit_matches(*node.children[digit(hash, nullptr, depth)], depth + 1, hash, visit);
    }
    for (const Ref<Node>& child : node.children) visit_matches(*child, depth + 1, hash, visit);
  }

  // The bucket for a card, private to this table, and its depth.
  std::pair<Node*, int> own_bucket(std::uint32_t hash, const Card* card);

  Ref<Node> root_;
};

}  // namespace cerca::index
