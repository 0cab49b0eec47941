#pragma once

#include <array>
#include <utility>

#include "index/counted.h"

namespace cerca::index {

// An array whose copies share what neither has changed. It grows as it is edited.
template <class T>
class SharedArray {
 public:
  // It must have been edited.
  const T& operator[](std::uint32_t at) const {
    const Node* node = root_.get();
    for (int shift = top_shift_; shift > 0; shift -= kDigitBits)
      node = static_cast<const Branch*>(node)->children[at >> shift & kDigitMask].get();
    return static_cast<const Leaf*>(node)->items[at & kDigitMask];
  }

  T& edit(std::uint32_t at) {
    for (; at >> top_shift_ > kDigitMask; top_shift_ += kDigitBits) {
      auto* const above = new Branch;
      above->children[0] = std::exchange(root_, above);
    }
    Ref<Node>* node = &root_;
    for (int shift = top_shift_; shift > 0; shift -= kDigitBits)
      node = &own<Branch>(*node).children[at >> shift & kDigitMask];
    return own<Leaf>(*node).items[at & kDigitMask];
  }

 private:
  static constexpr int kDigitBits = 5;
  static constexpr std::uint32_t kDigitMask = (1U << kDigitBits) - 1;

  struct Node : Counted<Node> {
    explicit Node(bool leaf) : is_leaf(leaf) {}
    static void destroy(const Node* node) {
      node->is_leaf ? delete static_cast<const Leaf*>(node) : delete static_cast<const Branch*>(node);
    }
    bool is_leaf;
  };
  struct Leaf : Node {
    Leaf() : Node(true) {}
    std::array<T, kDigitMask + 1> items{};
  };
  struct Branch : Node {
    Branch() : Node(false) {}
    std::array<Ref<Node>, kDigitMask + 1> children;
  };

  template <class Kind>
  static Kind& own(Ref<Node>& node) {
    if (!node || node->is_shared()) node = node ? new Kind(static_cast<const Kind&>(*node)) : new Kind;
    return static_cast<Kind&>(*node);
  }

  Ref<Node> root_;
  int top_shift_ = 0;
};

}  // namespace cerca::index
