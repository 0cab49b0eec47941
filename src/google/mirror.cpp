#include "google/mirror.h"

#include <fmt/format.h>

#include "engine/priors.h"
#include "engine/synced.h"
#include "schema/merge.h"

namespace cerca::google {
namespace {

using engine::Session;
using store::Kind;

// Runs `apply`, and keeps under `key` what it refused, if anything. Returns whether it refused.
bool list_if_bad(store::Store& store, std::string_view key, const std::function<void()>& apply) {
  std::string cause;
  try {
    apply();
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::unavailable) throw;
    cause = error.what();
  }
  if (store.get(Kind::sync, key) != cause) store.put(Kind::sync, key, cause);
  return !cause.empty();
}

Ids synced_ids(store::Store& store) {
  Ids ids;
  engine::ProviderRecord decoded;
  store.scan_kind(Kind::provider, [&](const store::Record& record) {
    engine::decode_provider(record.key, record.body, decoded);
    if (!decoded.deleted && decoded.synced_fields != 0) ids.emplace(record.key);
  });
  return ids;
}

class Providers final : public Mirror {
 public:
  Providers(Mapping mapping, std::function<void(std::string_view)> on_read)
      : mapping_(std::move(mapping)), on_read_(std::move(on_read)) {}

  std::string_view position_key() const override { return kProvidersPositionKey; }
  std::string rules() const override { return mapping_.text(); }

  std::string market(const config::Config& config) const override {
    const auto [south, west, north, east] = config.market.area.value_or(config::Area());
    return codec::encode(config.market.time_zone.name(), config.market.locale, config.market.currency, south,
                         west, north, east);
  }

  std::optional<Ids> stored_ids(store::Store& store) const override {
    Ids ids = synced_ids(store);
    store.scan_kind(Kind::sync, [&](const store::Record& record) {
      if (record.key.starts_with(kBadProviderPrefix))
        ids.emplace(record.key.substr(kBadProviderPrefix.size()));
    });
    return ids;
  }

  void apply(Session& session, const Watch& watch, Position& position) const override {
    const std::size_t at_stake = position.read_time_us == 0 ? synced_ids(session.store).size() : 0;
    const schema::ValueReader values(session.config.market);
    for (const auto& [id, json] : watch.changes) apply_one(session, values, id, json, position);
    // The store now has all of the stream's documents. Any more were deleted unseen: before a full set, or
    // after only another replica had seen them.
    if (position.documents != watch.ids.size()) {
      for (const Ids stored = *stored_ids(session.store); const std::string& id : stored) {
        if (!watch.ids.contains(id)) apply_one(session, values, id, std::nullopt, position);
      }
    }
    // Firestore takes any name for a collection, and removing a provider loses its local ratings.
    if (at_stake > 0 && synced_ids(session.store).empty()) {
      throw Error("collection_is_empty", {{"count", at_stake}});
    }
    if (watch.is_full_set) engine::set_priors_after_load(session);
  }

 private:
  void apply_one(Session& session, const schema::ValueReader& values, const std::string& id,
                 const std::optional<std::string>& json, Position& position) const {
    const std::string key = std::string(kBadProviderPrefix) + id;
    engine::StoredProvider stored(session.store, id);
    const bool was_known = stored.is_synced() || !session.store.get(Kind::sync, key).empty();
    position.documents = position.documents - (was_known ? 1 : 0) + (json ? 1 : 0);
    if (json && on_read_) on_read_(*json);
    const bool is_bad = list_if_bad(session.store, key, [&] {
      if (json) return sync(session, values, stored, *json);
      if (stored.is_synced()) stored.remove();
    });
    if (is_bad && mapping_.says_inactive(*json, values)) engine::sync_deactivation(stored);
    position.supplies_ratings |= stored.record.is_synced(schema::field_named("stars"));
  }

  void sync(Session& session, const schema::ValueReader& values, engine::StoredProvider& stored,
            const std::string& json) const {
    try {
      ProviderUpdate update = mapping_.read(json, values);
      update.id = stored.record.provider.id;
      engine::sync_provider(session, stored, update);
    } catch (const Error& error) {
      throw mapping_.with_path(error);
    }
  }

  Mapping mapping_;
  std::function<void(std::string_view)> on_read_;
};

class Weights final : public Mirror {
 public:
  std::string_view position_key() const override { return kWeightsPositionKey; }
  std::string rules() const override { return {}; }
  std::string market(const config::Config& /*config*/) const override { return {}; }
  std::optional<Ids> stored_ids(store::Store& /*store*/) const override { return std::nullopt; }

  void apply(Session& session, const Watch& watch, Position& /*position*/) const override {
    if (watch.changes.empty() && !watch.ids.empty()) return;
    const std::string patch = watch.ids.empty() ? "{}" : watch.changes.begin()->second.value();
    list_if_bad(session.store, kBadWeightsKey, [&] { engine::sync_settings(session, patch); });
  }
};

}  // namespace

std::unique_ptr<Mirror> mirror_of_providers(Mapping mapping, std::function<void(std::string_view)> on_read) {
  return std::make_unique<Providers>(std::move(mapping), std::move(on_read));
}

std::unique_ptr<Mirror> mirror_of_weights() { return std::make_unique<Weights>(); }

std::size_t release(Session& session) {
  const Ids ids = synced_ids(session.store);
  for (const std::string& id : ids) {
    engine::StoredProvider stored(session.store, id);
    stored.record.synced_fields = 0;
    stored.save();
  }
  std::vector<std::string> keys;
  session.store.scan_kind(Kind::sync, [&](const store::Record& record) { keys.emplace_back(record.key); });
  for (const std::string& key : keys) session.store.put(Kind::sync, key, "");
  return ids.size();
}

}  // namespace cerca::google
