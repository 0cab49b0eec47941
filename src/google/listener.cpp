#include "google/listener.h"

#include <utility>

#include "config/config.h"
#include "google/backoff.h"
#include "schema/declared.h"
#include "threads/scheduling.h"

namespace cerca::google {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

namespace {

// With nothing changing, the position is still stored this often: a fresh token resumes cheaply, and other
// servers can tell that it is being followed.
constexpr auto kQuietStoreInterval = 1min;

}  // namespace

struct Listener::Stream {
  SyncStream sync;
  config::ConfigPtr config;
  std::vector<schema::Field> declared;
  Mapping mapping;  // With the declared fields.
  std::optional<schema::ValueReader> values;
  Watch watch;
  std::optional<Clock::time_point> applied_at;
};

Listener::Listener(Engine engine, const Channel& channel, const FirestoreOptions& options, SyncTarget kind)
    : engine_(std::move(engine)),
      channel_(channel),
      options_(options),
      kind_(kind),
      target_(kind == SyncTarget::providers ? Target{options.database, options.collection, true}
                                            : Target{options.database, options.weights_document}),
      mapping_(options.mapping) {}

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
  } while (threads::sleep_for(backoff.next(), stop));
}

bool Listener::join(Stream& stream) {
  const std::string rules = target_.name() + "\n" + (kind_ == SyncTarget::providers ? mapping_.text() : "");
  stream.sync =
      join_sync(engine_, kind_, {.rules = rules, .gives_way = has_joined_, .may_resume = !distrusts_token_});
  has_joined_ = true;
  if (!stream.sync.is_ours) {
    if (stream.sync.was_ever_read) has_caught_up_ = true;
    set_trouble(
        target_.name() +
        ": a server that started later follows Firestore with other options, so this one leaves it to "
        "that one");
    return false;
  }
  stream.config = config::parse(stream.sync.config_json);
  stream.declared = schema::fields_of(stream.config->fields);
  stream.mapping = mapping_.with(stream.declared);
  stream.values.emplace(stream.config->market);
  stream.watch.staged = {.ids = std::move(stream.sync.ids), .is_full_set = stream.sync.resume_token.empty()};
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
    is_left = step == Watch::Step::start_again || (step == Watch::Step::apply && !apply(stream));
    return !is_left && !refusal;
  };
  const Status ending =
      channel_.run({"/google.firestore.v1.Firestore/Listen", "database", target_.database,
                    listen_request(target_, stream.sync.resume_token), options_.longest_silence, take},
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

DocumentReader Listener::reader_for(const Stream& stream) const {
  const auto read = [&](std::string_view json) {
    if (options_.on_unread_field) {
      json::Value::parse_json(json).for_each_field([&](const json::Value& field) {
        if (!stream.mapping.reads(field.name())) options_.on_unread_field(field.name());
      });
    }
    return stream.mapping.read(json, *stream.values);
  };
  return {read, [&](std::string_view json) { return stream.mapping.says_inactive(json, *stream.values); },
          [&](const Error& error) { return stream.mapping.with_path(error); }};
}

bool Listener::apply(Stream& stream) {
  const SyncSnapshot& staged = stream.watch.staged;
  const bool is_stored_lately = stream.applied_at && Clock::now() < *stream.applied_at + kQuietStoreInterval;
  if (is_stored_lately && staged.changes.empty() && !staged.is_full_set) return true;
  try {
    if (!apply_snapshot(engine_, stream.sync, staged, reader_for(stream))) return false;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::conflict) throw;
    // It stays staged: a new stream would read every document again, only to be refused again.
    set_trouble(target_.name() + ": " + error.what());
    return true;
  }
  stream.watch.unstage();
  stream.applied_at = Clock::now();
  distrusts_token_ = false;
  set_trouble("");
  if (!has_caught_up_.exchange(true)) notify("info", "following " + target_.name());
  return true;
}

void Listener::notify(std::string_view level, const std::string& message) const {
  if (options_.notify) options_.notify(level, "firestore", message);
}

std::string Listener::trouble() const {
  const std::lock_guard lock(mutex_);
  return trouble_;
}

void Listener::set_trouble(const std::string& trouble) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(trouble_, trouble) == trouble) return;
  if (!trouble.empty()) return notify("error", trouble);
  if (has_caught_up_) notify("info", "following " + target_.name() + " again");
}

}  // namespace cerca::google
