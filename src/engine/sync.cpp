#include "cerca/sync.h"

#include "codec/secrets.h"
#include "engine/core.h"
#include "engine/priors.h"
#include "engine/synced.h"

namespace cerca {
namespace {

using namespace std::chrono_literals;
using engine::Core;
using engine::kBadProviderPrefix;
using engine::Session;
using engine::SyncPosition;
using store::Kind;

// A live follower stores its position at least once a minute.
constexpr auto kAbandonedAfter = 5min;

std::string_view position_key(SyncTarget target) {
  return target == SyncTarget::providers ? engine::kProvidersPositionKey : engine::kWeightsPositionKey;
}

SyncPosition load_position(store::Store& store, SyncTarget target) {
  return engine::load<SyncPosition>(store, Kind::sync, position_key(target)).value_or(SyncPosition());
}

// The settings that documents are read under.
std::string market_of(const config::Config& config, SyncTarget target) {
  if (target == SyncTarget::settings) return {};
  const auto [south, west, north, east] = config.market.area.value_or(config::Area());
  std::string settings = codec::encode(config.market.time_zone.name(), config.market.locale,
                                       config.market.currency, south, west, north, east);
  for (const config::DeclaredField& field : config.fields) codec::append(settings, field.name, field.type);
  return settings;
}

// Runs `apply`, and keeps under `key` what it refused, if anything. Returns whether it refused.
bool list_if_bad(store::Store& store, std::string_view key, const DocumentReader& reader,
                 const std::function<void()>& apply) {
  std::string cause;
  try {
    apply();
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::unavailable) throw;
    cause = reader.explain ? reader.explain(error).what() : error.what();
  }
  if (store.get(Kind::sync, key) != cause) store.put(Kind::sync, key, cause);
  return !cause.empty();
}

DocumentIds synced_ids(store::Store& store) {
  DocumentIds ids;
  engine::ProviderRecord decoded;
  store.scan_kind(Kind::provider, [&](const store::Record& record) {
    engine::decode_provider(record.key, record.body, decoded);
    if (!decoded.deleted && decoded.synced_fields != 0) ids.emplace(record.key);
  });
  return ids;
}

// Good and bad.
DocumentIds document_ids(store::Store& store) {
  DocumentIds ids = synced_ids(store);
  store.scan_kind(Kind::sync, [&](const store::Record& record) {
    if (record.key.starts_with(kBadProviderPrefix)) ids.emplace(record.key.substr(kBadProviderPrefix.size()));
  });
  return ids;
}

void apply_document(Session& session, const std::string& id, const std::optional<std::string>& document,
                    const DocumentReader& reader, SyncPosition& position) {
  const std::string bad_key = std::string(kBadProviderPrefix) + id;
  engine::StoredProvider stored(session.store, id);
  const bool was_known = stored.is_synced() || !session.store.get(Kind::sync, bad_key).empty();
  position.documents = position.documents - (was_known ? 1 : 0) + (document ? 1 : 0);
  const bool is_bad = list_if_bad(session.store, bad_key, reader, [&] {
    if (document) {
      ProviderUpdate update = reader.read(*document);
      update.id = id;
      schema::DeclaredChecker declared(session.config, schema::DeclaredChecker::Writers::people);
      sync_provider(session, stored, std::move(update), declared);
    } else if (stored.is_synced()) {
      stored.remove();
    }
  });
  if (is_bad && reader.says_inactive && reader.says_inactive(*document)) sync_deactivation(stored);
  position.supplies_ratings |= stored.record.is_synced(schema::field_named("stars"));
}

void apply_providers(Session& session, const SyncSnapshot& snapshot, const DocumentReader& reader,
                     SyncPosition& position) {
  const std::size_t at_stake = position.read_time_us == 0 ? synced_ids(session.store).size() : 0;
  for (const auto& [id, document] : snapshot.changes) apply_document(session, id, document, reader, position);
  // The store now has all of the stream's documents. Any more were deleted unseen: before a full set, or
  // after only another replica had seen them.
  if (position.documents != snapshot.ids.size()) {
    for (const std::string& id : document_ids(session.store)) {
      if (!snapshot.ids.contains(id)) apply_document(session, id, std::nullopt, reader, position);
    }
  }
  // Firestore takes any name for a collection, and removing a provider loses its local ratings.
  if (at_stake > 0 && synced_ids(session.store).empty())
    throw Error("collection_is_empty", {{"count", at_stake}});
  if (snapshot.is_full_set) set_priors_after_load(session);
}

void apply_settings(Session& session, const SyncSnapshot& snapshot) {
  if (snapshot.changes.empty() && !snapshot.ids.empty()) return;
  const std::string patch = snapshot.ids.empty() ? "{}" : snapshot.changes.begin()->second.value();
  list_if_bad(session.store, engine::kBadWeightsKey, {}, [&] { sync_settings(session, patch); });
}

// Starts a new epoch if the rules or the market have changed.
SyncPosition claim_position(Session& session, SyncTarget target, const JoinOptions& options) {
  SyncPosition position = load_position(session.store, target);
  // In a rolling deployment, the server that started last sets the rules.
  if (position.rules != options.rules && options.gives_way &&
      abs(session.now - position.stored_at) < kAbandonedAfter)
    return position;
  const std::string market = market_of(session.config, target);
  if (position.rules == options.rules && position.market == market) return position;
  position = {.rules = options.rules,
              .market = market,
              .epoch = codec::random_bytes(8),
              .stored_at = session.now,
              .documents = position.documents,
              .was_ever_full = position.was_ever_full};
  engine::save(session.store, Kind::sync, position_key(target), position);
  return position;
}

}  // namespace

SyncStream join_sync(Engine& engine, SyncTarget target, const JoinOptions& options) {
  SyncStream stream = Core::of(engine).commit([&](Session& session) {
    const SyncPosition position = claim_position(session, target, options);
    return SyncStream{.target = target,
                      .is_ours = position.rules == options.rules,
                      .was_ever_read = position.read_time_us > 0,
                      .config_json = session.config.json,
                      .epoch = position.epoch};
  });
  // The settings are one document, which is simply read again.
  if (!stream.is_ours || !options.may_resume || target == SyncTarget::settings) return stream;
  Core::of(engine).read([&](store::Store& store) {
    const SyncPosition position = load_position(store, target);
    if (position.resume_token.empty() || position.epoch != stream.epoch) return;
    stream.resume_token = position.resume_token;
    stream.ids = document_ids(store);
    stream.stored_up_to_us = position.read_time_us;
  });
  return stream;
}

bool apply_snapshot(Engine& engine, SyncStream& stream, const SyncSnapshot& snapshot,
                    const DocumentReader& reader) {
  const bool goes_on = stream.is_ours && Core::of(engine).commit([&](Session& session) {
    SyncPosition position = load_position(session.store, stream.target);
    if (position.epoch != stream.epoch || position.market != market_of(session.config, stream.target))
      return false;
    // The database has gone back to a backup, and this stream will not send again what that lacks.
    if (position.read_time_us < stream.stored_up_to_us) return false;
    if (snapshot.read_time_us < position.read_time_us) return true;
    stream.target == SyncTarget::providers ? apply_providers(session, snapshot, reader, position)
                                           : apply_settings(session, snapshot);
    position.read_time_us = snapshot.read_time_us;
    position.resume_token = snapshot.resume_token;
    position.stored_at = session.now;
    position.was_ever_full = true;
    engine::save(session.store, Kind::sync, position_key(stream.target), position);
    return true;
  });
  if (goes_on) stream.stored_up_to_us = snapshot.read_time_us;
  return goes_on;
}

SyncStatus sync_status(const Engine& engine) {
  return Core::of(engine).read([](store::Store& store) {
    const SyncPosition position = load_position(store, SyncTarget::providers);
    SyncStatus status{.documents = position.documents,
                      .was_ever_full = position.was_ever_full,
                      .supplies_ratings = position.supplies_ratings,
                      .settings = engine::load_synced_settings(store).patch};
    if (position.read_time_us > 0)
      status.as_of = Time(std::chrono::milliseconds(position.read_time_us / 1000));
    return status;
  });
}

void for_each_bad_document(const Engine& engine,
                           const std::function<void(SyncTarget, std::string_view, std::string_view)>& visit) {
  Core::of(engine).read([&](store::Store& store) {
    store.scan_kind(Kind::sync, [&](const store::Record& record) {
      if (record.key == engine::kBadWeightsKey) visit(SyncTarget::settings, "", record.body);
      if (record.key.starts_with(kBadProviderPrefix))
        visit(SyncTarget::providers, record.key.substr(kBadProviderPrefix.size()), record.body);
    });
  });
}

std::size_t release_synced(Engine& engine) {
  return Core::of(engine).commit([](Session& session) {
    const DocumentIds ids = synced_ids(session.store);
    for (const std::string& id : ids) {
      engine::StoredProvider stored(session.store, id);
      stored.record.synced_fields = 0;
      stored.record.synced_attributes.clear();
      stored.save();
    }
    std::vector<std::string> keys;
    session.store.scan_kind(Kind::sync, [&](const store::Record& record) { keys.emplace_back(record.key); });
    for (const std::string& key : keys) session.store.put(Kind::sync, key, "");
    return ids.size();
  });
}

}  // namespace cerca
