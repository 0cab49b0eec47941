#include "engine/follower.h"

#include <malloc.h>

#include <utility>

#include "search/search.h"

namespace cerca::engine {

using store::Kind;

Follower::Follower(store::Backend& backend, const OpenOptions& options, std::function<void()> wake)
    : backend_(backend), options_(options), wake_(std::move(wake)) {}

Follower::~Follower() { cancelled_ = true; }

Follower::LiveIndex Follower::build(store::Store& store, const index::Settings& settings,
                                    const std::atomic<bool>& cancelled) {
  LiveIndex live{index::Writer(settings), store.last_seq()};
  for_each_live_provider(store, [&](const Provider& provider) {
    if (cancelled) throw Error("engine_closing");
    live.writer.load(provider);
  });
  live.writer.finish_loading();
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
  // The allocator would keep a replaced index's memory for good.
  if (retired_.empty() && std::exchange(should_trim_, false)) malloc_trim(0);
  std::optional<LiveIndex> built;
  if (next_.valid() && next_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    built = next_.get();

  // Only now: this must not see an earlier moment than the builder did.
  const store::Transaction reading(store, store::Access::read);
  const store::Seq seq = store.last_seq();
  const SnapshotPtr last = snapshot();
  const bool is_settled = last && last->state == latest_state_;
  if (seq == seq_ && !built && !prices_lag_ && (is_settled || next_.valid())) return is_settled;

  // After a large import, starting again is quicker than replaying it. A feed that has gone back is that of a
  // database restored from a backup.
  constexpr store::Seq kLongFeed = 1000;
  const bool start_again =
      !last || seq < seq_ ||
      seq - seq_ > std::max(kLongFeed, static_cast<store::Seq>(last->view().index.provider_count / 4));
  for (LiveIndex& live : live_) state_is_stale_ = start_again || apply_feed(store, live) || state_is_stale_;
  if (state_is_stale_) {
    auto state = std::make_shared<State>(seq < seq_ ? State() : *latest_state_);
    state->refresh(store, options_);
    latest_state_ = std::move(state);
    state_is_stale_ = false;
  }

  if (start_again) {
    std::list<LiveIndex> rebuilt;
    for (const Arm& arm : latest_state_->arms) {
      const index::Settings wanted = settings_of(*latest_state_, arm);
      if (!std::ranges::contains(rebuilt, wanted, &LiveIndex::settings))
        rebuilt.push_back(build(store, wanted, cancelled_));
    }
    live_ = std::move(rebuilt);
  } else if (built && find(built->settings()) == nullptr) {
    apply_feed(store, *built);
    live_.push_back(*std::move(built));
  }
  const auto lacking = std::ranges::find_if(
      latest_state_->arms, [&](const Arm& arm) { return find(settings_of(*latest_state_, arm)) == nullptr; });
  const bool fits = lacking == latest_state_->arms.end();
  if (!fits && !next_.valid()) build_in_background(settings_of(*latest_state_, *lacking));
  publish(fits ? latest_state_ : last->state);
  if (fits) {
    const auto settings = [&](const Arm& arm) { return settings_of(*latest_state_, arm); };
    should_trim_ |= 0 < live_.remove_if([&](const LiveIndex& live) {
      return !std::ranges::contains(latest_state_->arms, live.settings(), settings);
    });
  }
  if (start_again) malloc_trim(0);
  should_trim_ |= start_again && last;
  seq_ = seq;
  return fits;
}

const Follower::LiveIndex* Follower::find(const index::Settings& settings) const {
  const auto found = std::ranges::find(live_, settings, &LiveIndex::settings);
  return found == live_.end() ? nullptr : &*found;
}

void Follower::publish(std::shared_ptr<const State> state) {
  const SnapshotPtr last = snapshot();
  const auto next = std::make_shared<Snapshot>(std::move(state));
  prices_lag_ = false;
  for (const Arm& arm : next->state->arms) {
    search::View view = next->state->view(arm, find(settings_of(*next->state, arm))->writer.index());
    const search::View* before =
        last && next->views.size() < last->views.size() ? &last->views[next->views.size()] : nullptr;
    if (before != nullptr && before->config == view.config && &before->index.trades() == &view.index.trades())
      view.cache = before->cache;
    if (!next->views.empty() && next->view().index.lineage == view.index.lineage) {
      view.mean_prices = next->view().mean_prices;
    } else {
      const bool carries_on = before != nullptr && before->index.lineage == view.index.lineage &&
                              before->config->price == view.config->price;
      if (carries_on) view.mean_prices = before->mean_prices;
      refresh_mean_prices(view, !carries_on);
    }
    next->views.push_back(std::move(view));
  }
  published_.store(next, std::memory_order_release);
  if (last) retired_.push_back(last);
}

// A rating moves its trade's mean, and working one out reads the whole trade. So each call earns an
// allowance, which keeps a small marketplace current and takes a large one round in 20 s of idle polls.
void Follower::refresh_mean_prices(search::View& view, bool all) {
  const std::vector<std::uint64_t>& stamps = *view.index.price_stamps;
  const auto earned =
      std::max<std::int64_t>(2000, static_cast<std::int64_t>(view.index.provider_count / 400));
  price_allowance_ = std::min(price_allowance_ + earned, 10 * earned);
  const std::size_t known = view.mean_prices->size();
  if (known < stamps.size()) view.mean_prices.edit().resize(stamps.size());
  const std::size_t first = price_turn_;
  for (std::size_t i = 0; i < stamps.size(); ++i) {
    const auto trade = static_cast<index::Id>((first + i) % stamps.size());
    if ((*view.mean_prices)[trade].stamp == stamps[trade]) continue;
    if (all || trade >= known) {
      search::refresh_mean_price(view, trade);
    } else if (price_allowance_ > 0) {
      price_allowance_ -= static_cast<std::int64_t>(search::refresh_mean_price(view, trade));
      price_turn_ = trade + 1;
    } else {
      prices_lag_ = true;
    }
  }
}

}  // namespace cerca::engine
