#include "index/tree_editor.h"

namespace cerca::index {
namespace {

template <class Kind>
Kind& own(Ref<Node>& slot) {
  if (slot->is_shared()) {
    slot->prefetch_targets();
    slot = new Kind(static_cast<const Kind&>(*slot));
  }
  return static_cast<Kind&>(*slot);
}

bool is_worn(const Branch& branch) {
  // Large branches mostly divide regions and trades, which churn does not spoil, and are slow to rebuild.
  constexpr std::uint32_t kLarge = 1 << 16;
  if (branch.size_when_built < kLarge) return branch.writes > branch.size_when_built;
  return branch.size / 2 > branch.size_when_built || branch.size < branch.size_when_built / 2;
}

}  // namespace

TreeEditor::TreeEditor(std::size_t lanes, bool mixes_trades, const Vocabulary& vocabulary)
    : shape_{lanes, lanes - lanes / 4, mixes_trades}, vocabulary_(vocabulary) {}

void TreeEditor::edit(Ref<Node>& slot, const Item& item, bool adding) const {
  if (adding && is_full_leaf(*slot)) return rebuild(slot, &item);
  if (!slot->is_branch()) {
    Bucket& listings = shape_.mixes_trades ? own<Bucket>(slot) : own<Leaf>(slot);
    return (adding ? append_listing : remove_listing)(listings, *item.provider, item.position, vocabulary_);
  }

  const auto& shared = static_cast<const Branch&>(*slot);
  const std::size_t lane = route(shared, item);
  // Spreading a small branch anew is better than hanging a branch of two leaves under it.
  if (adding && is_full_leaf(*shared.children[lane]) && shared.size <= shape_.lanes * shape_.lanes) {
    return rebuild(slot, &item);
  }
  auto& branch = own<Branch>(slot);
  edit(branch.children[lane], item, adding);
  bound_child(branch, lane, vocabulary_);
  branch.size = adding ? branch.size + 1 : branch.size - 1;
  ++branch.writes;
  if (is_worn(branch)) rebuild(slot, nullptr);
}

void TreeEditor::rebuild(Ref<Node>& slot, const Item* added) const {
  std::vector<Item> items;
  const auto* branch = slot->is_branch() ? static_cast<const Branch*>(slot.get()) : nullptr;
  items.reserve((branch == nullptr ? kLanes : branch->size) + 1);
  collect(*slot, items);
  if (added != nullptr) items.push_back(*added);
  slot = build_tree(std::move(items), shape_, branch == nullptr ? BestSignals() : branch->best_signals,
                    vocabulary_);
}

void TreeEditor::collect(const Node& node, std::vector<Item>& items) const {
  node.prefetch_targets();
  for (std::size_t lane = 0; lane < node.count; ++lane) {
    if (!node.is_branch()) {
      const auto& listings = static_cast<const Bucket&>(node);
      items.emplace_back(*listings.providers[lane], listings.positions[lane], vocabulary_);
    } else {
      collect(*static_cast<const Branch&>(node).children[lane], items);
    }
  }
}

}  // namespace cerca::index
