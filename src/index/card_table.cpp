#include "index/card_table.h"

#include <algorithm>
#include <utility>

namespace cerca::index {
namespace {

constexpr std::size_t kBucketSize = 384;

// Doubling would waste a quarter of the table.
template <class T>
void append_frugally(std::vector<T>& values, T value) {
  if (values.size() == values.capacity()) values.reserve(values.size() + values.size() / 8 + 8);
  values.push_back(value);
}

}  // namespace

std::pair<CardTable::Node*, int> CardTable::own_bucket(std::uint32_t hash, const Card* card) {
  if (!root_) root_ = new Node;
  Ref<Node>* slot = &root_;
  for (int depth = 0;; ++depth) {
    if ((*slot)->is_shared()) *slot = new Node(**slot);
    if ((*slot)->children.empty()) return {slot->get(), depth};
    slot = &(*slot)->children[digit(hash, card, depth)];
  }
}

void CardTable::insert(std::uint32_t hash, const Card* card) {
  const auto [bucket, depth] = own_bucket(hash, card);
  append_frugally(bucket->hashes, hash);
  append_frugally(bucket->cards, card);
  if (bucket->cards.size() <= kBucketSize || (depth + 1) * kDigitBits > 64) return;

  const auto hashes = std::exchange(bucket->hashes, {});
  const auto cards = std::exchange(bucket->cards, {});
  for (int i = 0; i < 1 << kDigitBits; ++i) bucket->children.emplace_back(new Node);
  for (std::size_t i = 0; i < cards.size(); ++i) {
    Node& child = *bucket->children[digit(hashes[i], cards[i], depth)];
    append_frugally(child.hashes, hashes[i]);
    append_frugally(child.cards, cards[i]);
  }
}

void CardTable::erase(std::uint32_t hash, const Card* card) {
  Node& bucket = *own_bucket(hash, card).first;
  const auto at = std::ranges::find(bucket.cards, card) - bucket.cards.begin();
  bucket.cards[at] = bucket.cards.back();
  bucket.hashes[at] = bucket.hashes.back();
  bucket.cards.pop_back();
  bucket.hashes.pop_back();
}

}  // namespace cerca::index
