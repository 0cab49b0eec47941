#include "google/listener.h"

#include <utility>

#include "codec/secrets.h"
#include "engine/background.h"
#include "engine/core.h"
#include "google/backoff.h"

namespace cerca::google {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using engine::Session;
using store::Kind;

namespace {

// With nothing changing, the position is still stored this often: a fresh token resumes cheaply, and other
// servers can tell that it is being followed.
constexpr auto kQuietStoreInterval = 1min;
constexpr auto kAbandonedAfter = 5min;

}  // namespace

struct Listener::Stream {
  std::string epoch;
  std::string resume_token;
  Watch watch;
  std::optional<Clock::time_point> applied_at;
  std::int64_t stored_up_to_us = 0;  // The store has had all that it sent before this read time.
};

Listener::Listener(Engine engine, const Channel& channel, Target target, std::unique_ptr<Mirror> mirror,
                   std::chrono::seconds longest_silence, Notify notify)
    : engine_(std::move(engine)),
      channel_(channel),
      target_(std::move(target)),
      mirror_(std::move(mirror)),
      longest_silence_(longest_silence),
      notify_(std::move(notify)) {}

void Listener::run(const std::stop_token& stop) {
  Backoff backoff;
  do {
    const Clock::time_point began = Clock::now();
    try {
      if (Stream stream; join(stream)) follow(stream, stop);
    } catch (const std::exception& error) {
      set_trouble(target_.name() + ": " + error.what());
    }
    // Not at each snapshot: full sets are billed, and a stream may fail after every one.
    if (Clock::now() > began + 30s) backoff = {};
  } while (engine::sleep_for(backoff.next(), stop));
}

bool Listener::join(Stream& stream) {
  const std::string rules = target_.name() + "\n" + mirror_->rules();
  const Position joined = engine_.core().commit([&](Session& session) {
    Position position = load_position(session.store, mirror_->position_key());
    // In a rolling deployment, the server that started last sets the rules.
    if (position.rules != rules && has_joined_ && session.now < position.stored_at + kAbandonedAfter)
      return position;
    const std::string market = mirror_->market(session.config);
    if (position.rules == rules && position.market == market) return position;
    position = {.rules = rules,
                .market = market,
                .epoch = codec::random_bytes(8),
                .stored_at = session.now,
                .documents = position.documents,
                .was_ever_full = position.was_ever_full};
    engine::save(session.store, Kind::sync, mirror_->position_key(), position);
    return position;
  });
  has_joined_ = true;
  if (joined.rules != rules) {
    if (joined.read_time_us > 0) has_caught_up_ = true;
    set_trouble(
        target_.name() +
        ": a server that started later follows Firestore with other options, so this one leaves it to "
        "that one");
    return false;
  }
  stream.epoch = joined.epoch;
  engine_.core().read([&](store::Store& store) {
    const Position position = load_position(store, mirror_->position_key());
    if (distrusts_token_ || position.resume_token.empty() || position.epoch != stream.epoch) return;
    if (auto ids = mirror_->stored_ids(store)) {
      stream.resume_token = position.resume_token;
      stream.stored_up_to_us = position.read_time_us;
      stream.watch = {.ids = *std::move(ids), .is_full_set = false};
    }
  });
  return true;
}

void Listener::follow(Stream& stream, const std::stop_token& stop) {
  std::optional<Status> refusal;
  bool is_left = false;
  const auto take = [&](const std::string& response) {
    ListenMessage message = read_listen_response(response);
    if (message.kind == ListenMessage::Kind::refused) refusal = message.cause;
    const Watch::Step step = stream.watch.take(message);
    distrusts_token_ |= step == Watch::Step::start_again;
    is_left = step == Watch::Step::start_again || (step == Watch::Step::apply && !apply(stream, message));
    return !is_left && !refusal;
  };
  const Status ending = channel_.run({"/google.firestore.v1.Firestore/Listen", "database", target_.database,
                                      listen_request(target_, stream.resume_token), longest_silence_, take},
                                     stop);
  if (is_left || stop.stop_requested()) return;
  const Status status = refusal.value_or(ending);
  const bool is_routine =
      status.is_ok() || status.is_transient() || status.code == Status::Code::unauthenticated;
  distrusts_token_ |= !is_routine;
  // Good streams end too, and the next one will tell whether anything is wrong.
  if (!is_routine || !stream.applied_at)
    set_trouble(status.explain(target_.name(), "roles/datastore.viewer").text());
}

bool Listener::apply(Stream& stream, const ListenMessage& snapshot) {
  Watch& watch = stream.watch;
  const bool is_stored_lately = stream.applied_at && Clock::now() < *stream.applied_at + kQuietStoreInterval;
  if (is_stored_lately && watch.changes.empty() && !watch.is_full_set) return true;
  const auto store_snapshot = [&](Session& session) {
    Position position = load_position(session.store, mirror_->position_key());
    if (position.epoch != stream.epoch || position.market != mirror_->market(session.config)) return false;
    // The database has gone back to a backup, and this stream will not send again what that lacks.
    if (position.read_time_us < stream.stored_up_to_us) return false;
    if (snapshot.read_time_us < position.read_time_us) return true;
    mirror_->apply(session, watch, position);
    position.read_time_us = snapshot.read_time_us;
    position.resume_token = snapshot.resume_token;
    position.stored_at = session.now;
    position.was_ever_full = true;
    engine::save(session.store, Kind::sync, mirror_->position_key(), position);
    return true;
  };
  try {
    if (!engine_.core().commit(store_snapshot)) return false;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::conflict) throw;
    // It stays staged: a new stream would read every document again, only to be refused again.
    set_trouble(target_.name() + ": " + error.what());
    return true;
  }
  watch.unstage();
  stream.stored_up_to_us = snapshot.read_time_us;
  stream.applied_at = Clock::now();
  distrusts_token_ = false;
  set_trouble("");
  if (!has_caught_up_.exchange(true)) notify_("info", "firestore", "following " + target_.name());
  return true;
}

std::string Listener::trouble() const {
  const std::lock_guard lock(mutex_);
  return trouble_;
}

void Listener::set_trouble(const std::string& trouble) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(trouble_, trouble) == trouble) return;
  if (!trouble.empty()) return notify_("error", "firestore", trouble);
  if (has_caught_up_) notify_("info", "firestore", "following " + target_.name() + " again");
}

}  // namespace cerca::google
