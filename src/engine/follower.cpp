#include "engine/follower.h"

#include <malloc.h>

#include "engine/feedback_writes.h"
#include "text/assert.h"

namespace cerca::engine {
namespace {

using store::Kind;

// Applies the feed after `seq` to each index, and gives `take_other` what is no provider. Doing so twice is
// harmless.
void replay(store::Store& store, store::Seq seq, store::KindSet kinds, std::ranges::range auto&& indexes,
            const store::Visitor& take_other = {}) {
  ProviderRecord decoded;
  store.scan_since(seq, kinds, [&](const store::Record& record) {
    if (record.kind != Kind::provider) return take_other(record);
    decode_provider(record.key, record.body, decoded);
    for (index::Writer& index : indexes)
      decoded.deleted ? index.remove(record.key) : index.upsert(decoded.provider);
  });
  for (index::Writer& index : indexes) index.commit();
}

// After a large import, building again is quicker.
bool is_too_long_to_replay(store::Store& store, store::Seq from, store::Seq to, const index::Index& onto) {
  constexpr store::Seq kAlwaysReplayed = 1000;
  const store::Seq most = std::max(kAlwaysReplayed, static_cast<store::Seq>(onto.provider_count) / 4);
  return to - from > most && store.count_since(from, Kind::provider) > most;
}

}  // namespace

Follower::Follower(store::Backend& backend, const OpenOptions& options, std::function<void()> wake)
    : options_(options), builder_(backend, std::move(wake)) {}

Follower::~Follower() {
  // Never freed, but still reachable, so that no leak checker reports it.
  static auto* const left_to_exit = new (std::nothrow) std::atomic<SnapshotPtr>;
  if (options_.exits_after_closing && left_to_exit != nullptr) *left_to_exit = snapshot();
}

Follower::Progress Follower::catch_up(store::Store& store) {
  slot_.free_unused();
  std::optional<BuiltIndex> built = builder_.take();
  // Only now: this must not see an earlier moment than the builder did.
  const store::Transaction reading(store, store::Access::read);
  const store::Seq seq = store.last_seq();
  const bool needs_build = progress_ != Progress::current && builder_.is_idle();
  const bool may_be_restored = seq < seq_ || store.incarnation() != incarnation_;
  if (seq == seq_ && !may_be_restored && !needs_build && !mean_prices_lag_) return progress_;

  if (may_be_restored) {
    built.reset();
    builder_.abandon();
    state_.reset();
  }
  read_feed(store, seq);
  if (built) adopt(store, *std::move(built), seq);
  // With nothing to serve meanwhile, there is no gain in the background.
  while (!snapshot() && missing_index()) {
    indexes_.push_back(build_index(store, *missing_index()).writer);
    malloc_trim(0);
  }
  if (const auto missing = missing_index(); missing && builder_.is_idle()) builder_.start(*missing);
  publish();
  seq_ = seq;
  incarnation_ = store.incarnation();
  return progress_;
}

// Brings `indexes_`, `records_` and `state_` to `seq`, or drops the indexes.
void Follower::read_feed(store::Store& store, store::Seq seq) {
  if (!state_ || !snapshot()) {
    indexes_.clear();
    records_ = load_feedback(store);
  } else {
    if (!indexes_.empty() && is_too_long_to_replay(store, seq_, seq, snapshot()->view().index))
      indexes_.clear();
    const store::KindSet of_state = bit_of(Kind::setting) | bit_of(Kind::key);
    bool changes_state = false;
    replay(store, seq_, of_state | kinds_of_feedback() | (indexes_.empty() ? 0 : bit_of(Kind::provider)),
           indexes_, [&](const store::Record& record) {
             changes_state = changes_state || (bit_of(record.kind) & of_state) != 0;
             follow_record(record, records_);
           });
    if (!changes_state) return;
  }
  const auto state = state_ ? std::make_shared<State>(*state_) : std::make_shared<State>();
  state->refresh(store, options_);
  state_ = state;
}

void Follower::adopt(store::Store& store, BuiltIndex built, store::Seq seq) {
  if (built.seq > seq || is_too_long_to_replay(store, built.seq, seq, built.writer.index()) ||
      find_index(built.writer.index().settings) != nullptr)
    return;
  replay(store, built.seq, bit_of(Kind::provider), std::span(&built.writer, 1));
  indexes_.push_back(std::move(built.writer));
}

const index::Index* Follower::find_index(const index::Settings& settings) const {
  for (const index::Writer& writer : indexes_) {
    if (writer.index().settings == settings) return &writer.index();
  }
  return nullptr;
}

std::optional<index::Settings> Follower::missing_index() const {
  for (const Arm& arm : state_->arms) {
    if (index::Settings settings = settings_of(arm); find_index(settings) == nullptr) return settings;
  }
  return std::nullopt;
}

// The arm's own index, or else the one that it had. Null for a new variant whose own is not ready.
const index::Index* Follower::index_to_serve(std::size_t arm, const Snapshot* last) const {
  if (const index::Index* own = find_index(settings_of(state_->arms[arm]))) return own;
  CERCA_ASSERT(last != nullptr);
  if (arm > 0 && (last->experiment() == nullptr || last->experiment()->name != state_->experiment->name))
    return nullptr;
  const index::Index& had = last->views[arm].index;
  const index::Index* followed = find_index(had.settings);
  return followed != nullptr ? followed : &had;
}

std::vector<search::View> Follower::make_views(const Snapshot* last) {
  std::vector<search::View> views;
  for (std::size_t arm = 0; arm < state_->arms.size(); ++arm) {
    const index::Index* index = index_to_serve(arm, last);
    // On another variant's index, its searches would count for the wrong side.
    if (index == nullptr) return {views.front()};
    search::View view = state_->view(state_->arms[arm], *index, records_);
    const search::View* before = last != nullptr && arm < last->views.size() ? &last->views[arm] : nullptr;
    if (before != nullptr && before->config == view.config && &before->index.trades() == &view.index.trades())
      view.cache = before->cache;
    if (arm > 0 && views.front().index.lineage == view.index.lineage) {
      view.mean_prices = views.front().mean_prices;
    } else {
      mean_prices_.update(view, before);
    }
    views.push_back(std::move(view));
  }
  return views;
}

// A key for untrusted callers makes places coarse, so a new one waits for the index that hides them.
std::shared_ptr<const std::vector<Key>> Follower::keys_to_serve(const search::View& view,
                                                                const Snapshot* last) const {
  if (view.index.settings.coarse_resolution || !settings_of(state_->arms.front()).coarse_resolution)
    return {state_, &state_->keys};
  auto keys = std::make_shared<std::vector<Key>>(state_->keys);
  for (Key& key : *keys) {
    const auto was_in_force = [&](const Key& old) { return old.sha256 == key.sha256 && !old.is_waiting; };
    key.is_waiting = key.role != Role::admin && std::ranges::none_of(*last->keys, was_in_force);
  }
  return keys;
}

void Follower::publish() {
  const SnapshotPtr last = snapshot();
  const auto next = std::make_shared<Snapshot>(state_, make_views(last.get()));
  const auto coarseness = [](const search::View& view) {
    return view.index.settings.coarse_resolution.has_value();
  };
  next->keys = keys_to_serve(*std::ranges::min_element(next->views, {}, coarseness), last.get());
  slot_.publish(next);
  mean_prices_lag_ = mean_prices_.take_lag();

  const auto is_followed = [&](const search::View& view) {
    return find_index(view.index.settings) != nullptr;
  };
  progress_ = !std::ranges::all_of(next->views, is_followed) ? Progress::providers_lag
              : missing_index()                              ? Progress::settings_lag
                                                             : Progress::current;
  indexes_.remove_if([&](const index::Writer& writer) {
    const index::Settings& settings = writer.index().settings;
    return std::ranges::none_of(state_->arms, [&](const Arm& arm) { return settings_of(arm) == settings; }) &&
           std::ranges::none_of(next->views,
                                [&](const search::View& view) { return view.index.settings == settings; });
  });
}

}  // namespace cerca::engine
