#pragma once

#include <atomic>
#include <list>

#include "engine/state.h"

namespace cerca::engine {

// The marketplace at one moment. It never changes. A search holds one from start to end, and so needs no
// lock.
struct Snapshot {
  std::shared_ptr<const State> state;
  // One for each of the state's arms; only the first, while an experiment's indexes are being built.
  std::vector<search::View> views;
  std::shared_ptr<const std::vector<Key>> keys;

  const search::View& view() const { return views.front(); }
  // Null unless one is being served.
  const Experiment* experiment() const { return views.size() > 1 ? &*state->experiment : nullptr; }
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

// Holds the snapshot that searches get. It also keeps the earlier ones until no search holds them, so that
// freeing an index never falls to a search. Only `current` may be called from other threads.
class SnapshotSlot {
 public:
  SnapshotPtr current() const { return current_.load(std::memory_order_acquire); }
  void publish(SnapshotPtr next);
  void free_unused();

 private:
  std::atomic<SnapshotPtr> current_;
  std::list<SnapshotPtr> retired_;
  bool has_new_index_ = false;
};

}  // namespace cerca::engine
