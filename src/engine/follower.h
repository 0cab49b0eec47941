#pragma once

#include <atomic>
#include <future>
#include <list>
#include <memory>
#include <thread>

#include "engine/state.h"
#include "index/writer.h"
#include "search/view.h"

namespace cerca::engine {

// The marketplace at one moment. It never changes.
struct Snapshot {
  std::shared_ptr<const State> state;
  search::View view;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

// Turns the store's change feed into snapshots. Nothing else changes an index, not even this process's own
// writes, so memory cannot disagree with the disk. Only `snapshot` may be called from other threads.
class Follower {
 public:
  // `wake` is called, from another thread, when `catch_up` has a new index to swap in.
  Follower(store::Backend& backend, bool untrusted_callers, std::function<void()> wake);
  ~Follower();

  // Null before the first `catch_up`.
  SnapshotPtr snapshot() const { return published_.load(std::memory_order_acquire); }

  // Publishes all provider changes so far. Settings that need a new index are published along with it, once
  // it has been built in the background; until then this returns false.
  bool catch_up(store::Store& store);

 private:
  struct LiveIndex {
    index::Writer writer;
    store::Seq seq;
  };

  static LiveIndex build(store::Store& store, const index::Settings& settings,
                         const std::atomic<bool>& cancelled);
  static bool apply_feed(store::Store& store, LiveIndex& live);
  void build_in_background(const index::Settings& settings);
  void publish(std::shared_ptr<const State> state);

  store::Backend& backend_;
  bool untrusted_callers_;
  std::function<void()> wake_;

  store::Seq seq_ = -1;
  bool state_is_stale_ = true;
  std::shared_ptr<const State> latest_state_ = std::make_shared<State>();
  std::optional<LiveIndex> live_;
  std::atomic<SnapshotPtr> published_;
  // Kept until no search holds them, so that freeing an index never falls to a search.
  std::list<SnapshotPtr> retired_;

  std::atomic<bool> cancelled_ = false;
  std::future<LiveIndex> next_;
  std::jthread builder_;
};

}  // namespace cerca::engine
