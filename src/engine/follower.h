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
  std::vector<search::View> views;  // One for each of the state's arms.

  const search::View& view() const { return views.front(); }
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

// Turns the store's change feed into snapshots. Nothing else changes an index, not even this process's own
// writes, so memory cannot disagree with the disk. Only `snapshot` may be called from other threads.
class Follower {
 public:
  // `wake` is called, from another thread, when `catch_up` has a new index to swap in.
  Follower(store::Backend& backend, const OpenOptions& options, std::function<void()> wake);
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

    const index::Settings& settings() const { return writer.index().settings; }
  };

  static LiveIndex build(store::Store& store, const index::Settings& settings,
                         const std::atomic<bool>& cancelled);
  static bool apply_feed(store::Store& store, LiveIndex& live);
  void build_in_background(const index::Settings& settings);
  index::Settings settings_of(const State& state, const Arm& arm) const {
    return state.index_settings(*arm.config, options_.untrusted_callers);
  }
  const LiveIndex* find(const index::Settings& settings) const;
  void publish(std::shared_ptr<const State> state);
  void refresh_mean_prices(search::View& view, bool all);

  store::Backend& backend_;
  const OpenOptions& options_;
  std::function<void()> wake_;

  store::Seq seq_ = -1;
  bool state_is_stale_ = true;
  bool prices_lag_ = false;
  bool should_trim_ = false;
  std::shared_ptr<const State> latest_state_ = std::make_shared<State>();
  // More than one only while arms differ in their index's settings, or these are changing.
  std::list<LiveIndex> live_;
  std::int64_t price_allowance_ = 0;
  std::size_t price_turn_ = 0;
  std::atomic<SnapshotPtr> published_;
  // Kept until no search holds them, so that freeing an index never falls to a search.
  std::list<SnapshotPtr> retired_;

  std::atomic<bool> cancelled_ = false;
  std::future<LiveIndex> next_;
  std::jthread builder_;
};

}  // namespace cerca::engine
