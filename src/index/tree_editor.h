#pragma once

#include "index/partition.h"

namespace cerca::index {

// Adds and removes listings. It copies the nodes on its path that a snapshot shares, and rebuilds a subtree
// after about as many writes as it has listings, so a write costs O(log n) over time.
class TreeEditor {
 public:
  TreeEditor(std::size_t lanes, bool mixes_trades, const Vocabulary& vocabulary);

  void insert(Ref<Node>& root, const Item& item) const { edit(root, item, true); }
  void erase(Ref<Node>& root, const Item& item) const { edit(root, item, false); }

 private:
  void edit(Ref<Node>& slot, const Item& item, bool adding) const;
  bool is_full_leaf(const Node& node) const { return !node.is_branch() && node.count == shape_.lanes; }
  void rebuild(Ref<Node>& slot, const Item* added) const;
  void collect(const Node& node, std::vector<Item>& items) const;

  Shape shape_;
  const Vocabulary& vocabulary_;
};

}  // namespace cerca::index
