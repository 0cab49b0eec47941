#include "engine/snapshot.h"

#include <malloc.h>

#include "index/huge_pages.h"

namespace cerca::engine {

void SnapshotSlot::publish(SnapshotPtr next) {
  const SnapshotPtr last = current();
  const auto is_kept = [&](const search::View& old) {
    return std::ranges::any_of(
        next->views, [&](const search::View& view) { return view.index.lineage == old.index.lineage; });
  };
  has_new_index_ = has_new_index_ || !last || !std::ranges::all_of(last->views, is_kept);
  current_.store(std::move(next), std::memory_order_release);
  if (last) retired_.push_back(last);
}

void SnapshotSlot::free_unused() {
  retired_.remove_if([](const SnapshotPtr& snapshot) { return snapshot.use_count() == 1; });
  if (!retired_.empty() || !std::exchange(has_new_index_, false)) return;
  // The allocator would keep a replaced index's memory for good.
  malloc_trim(0);
  // Only now, since trimming splits them.
  index::move_to_huge_pages(current()->view().index);
}

}  // namespace cerca::engine
