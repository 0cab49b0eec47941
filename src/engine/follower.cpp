#include "engine/follower.h"

#include <malloc.h>

namespace cerca::engine {

using store::Kind;

Follower::Follower(store::Backend& backend, bool untrusted_callers, std::function<void()> wake)
    : backend_(backend), untrusted_callers_(untrusted_callers), wake_(std::move(wake)) {}

Follower::~Follower() { cancelled_ = true; }

Follower::LiveIndex Follower::build(store::Store& store, const index::Settings& settings,
                                    const std::atomic<bool>& cancelled) {
  LiveIndex live{index::Writer(settings), store.last_seq()};
  ProviderRecord decoded;
  store.scan_since(0, [&](const store::Record& record) {
    if (cancelled) throw Error(Error::Kind::unavailable, "the engine is closing");
    if (record.kind != Kind::provider) return;
    decode_provider(record.key, record.body, decoded);
    if (!decoded.deleted) live.writer.load(decoded.provider);
  });
  live.writer.finish_loading();
  malloc_trim(0);
  return live;
}

// Returns whether a setting changed.
bool Follower::apply_feed(store::Store& store, LiveIndex& live) {
  bool touches_state = false;
  ProviderRecord decoded;
  store::Seq seq = live.seq;
  store.scan_since(live.seq, [&](const store::Record& record) {
    if (record.kind == Kind::provider) {
      decode_provider(record.key, record.body, decoded);
      decoded.deleted ? live.writer.remove(record.key) : live.writer.upsert(decoded.provider);
    }
    touches_state = touches_state || record.kind == Kind::setting || record.kind == Kind::key;
    seq = record.seq;
  });
  live.seq = seq;
  return touches_state;
}

void Follower::build_in_background(const index::Settings& settings) {
  std::packaged_task<LiveIndex()> task([this, settings] {
    const auto store = backend_.connect();
    const store::Transaction reading(*store, store::Access::read);
    return build(*store, settings, cancelled_);
  });
  next_ = task.get_future();
  builder_ = std::jthread([this, task = std::move(task)]() mutable {
    task();
    wake_();
  });
}

bool Follower::catch_up(store::Store& store) {
  retired_.remove_if([](const SnapshotPtr& snapshot) { return snapshot.use_count() == 1; });
  std::optional<LiveIndex> built;
  if (next_.valid() && next_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    built = next_.get();

  // Only now: this must not see an earlier moment than the builder did.
  const store::Transaction reading(store, store::Access::read);
  const store::Seq seq = store.last_seq();
  const SnapshotPtr last = snapshot();
  const bool is_settled = last && last->state == latest_state_;
  if (seq == seq_ && !built && (is_settled || next_.valid())) return is_settled;

  // After a large import, starting again is quicker than replaying it.
  constexpr store::Seq kLongFeed = 1000;
  const bool start_again =
      !live_ || seq - live_->seq >
                    std::max(kLongFeed, static_cast<store::Seq>(live_->writer.index().provider_count / 4));
  if (start_again || apply_feed(store, *live_)) state_is_stale_ = true;
  if (state_is_stale_) {
    auto state = std::make_shared<State>(*latest_state_);
    state->refresh(store);
    latest_state_ = std::move(state);
    state_is_stale_ = false;
  }

  const index::Settings wanted =
      latest_state_->index_settings(*latest_state_->current.config, untrusted_callers_);
  if (start_again) {
    live_ = build(store, wanted, cancelled_);
  } else if (built && built->writer.index().settings == wanted) {
    apply_feed(store, *built);
    live_ = std::move(built);
  }
  const bool fits = live_->writer.index().settings == wanted;
  if (!fits && !next_.valid()) build_in_background(wanted);
  publish(fits ? latest_state_ : last->state);
  seq_ = seq;
  return fits;
}

void Follower::publish(std::shared_ptr<const State> state) {
  const SnapshotPtr last = snapshot();
  search::View view{state->current.config, live_->writer.index()};
  if (last && last->view.config == view.config && &last->view.index.trades() == &view.index.trades()) {
    view.derived = last->view.derived;
  }
  published_.store(std::make_shared<Snapshot>(std::move(state), std::move(view)), std::memory_order_release);
  if (last) retired_.push_back(last);
}

}  // namespace cerca::engine
