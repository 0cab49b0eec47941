#pragma once

#include <list>

#include "engine/index_builder.h"
#include "engine/mean_prices.h"
#include "engine/snapshot.h"

namespace cerca::engine {

// Turns the store's change feed into snapshots. Nothing else changes an index, not even this process's own
// writes, so memory cannot disagree with the disk. Only `snapshot` may be called from other threads.
//
// Invariants, between calls:
// - Each of `indexes_` has every provider as of `seq_`, and no two have the same settings.
// - The snapshot has the keys, settings and records as of `seq_`. An arm whose own index is still being built
// is
//   served from the index that it had.
class Follower {
 public:
  // `wake` is called, from another thread, when `catch_up` has a new index to take.
  Follower(store::Backend& backend, const OpenOptions& options, std::function<void()> wake);
  ~Follower();

  // Null before the first `catch_up`.
  SnapshotPtr snapshot() const { return slot_.current(); }

  // How much of the store searches now see.
  enum class Progress {
    providers_lag,  // The feed was too long to replay, and a new index is being built.
    settings_lag,   // They see every provider, but a setting that needs a new index is waiting for it.
    current,
  };
  Progress catch_up(store::Store& store);

 private:
  void read_feed(store::Store& store, store::Seq seq);
  void adopt(store::Store& store, BuiltIndex built, store::Seq seq);

  index::Settings settings_of(const Arm& arm) const {
    return state_->index_settings(arm.config, options_.untrusted_callers);
  }
  const index::Index* find_index(const index::Settings& settings) const;
  std::optional<index::Settings> missing_index() const;
  const index::Index* index_to_serve(std::size_t arm, const Snapshot* last) const;

  std::vector<search::View> make_views(const Snapshot* last);
  std::shared_ptr<const std::vector<Key>> keys_to_serve(const search::View& view, const Snapshot* last) const;
  void publish();

  const OpenOptions& options_;
  store::Seq seq_ = -1;
  std::int64_t incarnation_ = 0;
  std::shared_ptr<const State> state_;
  // More than one only while arms differ in their index's settings, or these are changing.
  std::list<index::Writer> indexes_;
  feedback::Records records_;
  Progress progress_ = Progress::providers_lag;
  MeanPriceKeeper mean_prices_;
  bool mean_prices_lag_ = false;
  SnapshotSlot slot_;
  IndexBuilder builder_;
};

}  // namespace cerca::engine
