#include <fmt/format.h>

#include <bit>

#include "engine/synced.h"
#include "schema/check.h"
#include "schema/merge.h"
#include "text/check.h"
#include "text/fold.h"

namespace cerca::engine {
namespace {

using schema::bit_of;
using schema::field_named;
using schema::FieldSet;

void keep_synced_fields(const ProviderRecord& stored, Provider& changed) {
  if (stored.is_synced(field_named("last_active")))
    changed.last_active = std::max(changed.last_active, stored.provider.last_active);
  const FieldSet refused = schema::fields_differing(stored.provider, changed) & stored.synced_fields &
                           ~bit_of(field_named("last_active"));
  if (refused == 0) return;
  const schema::Field& field = schema::first_field_in(refused);
  if (field.type == schema::Type::place)
    throw Error("place_is_synced", {{"field", "lat"}, {"id", changed.id}});
  throw Error("field_is_synced", {{"field", field.name}, {"id", changed.id}});
}

}  // namespace

StoredProvider::StoredProvider(store::Store& store, std::string_view id)
    : store_(store), body_(store.get(store::Kind::provider, id)) {
  record.provider.id = id;
  if (!body_.empty()) decode_provider(id, body_, record);
}

void StoredProvider::require_live(const std::string& field) const {
  if (!is_live()) text::refuse_unknown_provider(field, record.provider.id);
}

Outcome StoredProvider::update(const ProviderUpdate& update) {
  const bool was_live = is_live();
  schema::merge(update, record.provider);
  if (is_synced()) {
    ProviderRecord before;
    decode_provider(update.id, body_, before);
    keep_synced_fields(before, record.provider);
  }
  record.deleted = false;
  if (!save()) return Outcome::unchanged;
  return was_live ? Outcome::updated : Outcome::created;
}

bool StoredProvider::remove() {
  if (is_live()) ++record.generation;
  record.deleted = true;
  return save();
}

bool StoredProvider::save() {
  const std::string body = encode_provider(record);
  if (body == body_) return false;
  store_.put(store::Kind::provider, record.provider.id, body);
  return true;
}

Outcome apply(Session& session, const Put& put) {
  schema::check(put.provider, session.config.market, session.now);
  StoredProvider stored(session.store, put.provider.id);
  if (stored.is_newer_than(put.provider.version)) return Outcome::stale;
  Provider& provider = stored.record.provider;
  provider = Provider{.stars = provider.stars, .version = provider.version};
  return stored.update(put.provider);
}

Outcome apply(Session& session, const Patch& patch) {
  schema::check(patch.provider, session.config.market, session.now);
  StoredProvider stored(session.store, patch.provider.id);
  if (stored.is_newer_than(patch.provider.version)) return Outcome::stale;
  stored.require_live("id");
  return stored.update(patch.provider);
}

Outcome apply(Session& session, const Delete& deletion) {
  schema::check({.id = deletion.id, .version = deletion.version}, session.config.market, session.now);
  StoredProvider stored(session.store, deletion.id);
  if (stored.is_newer_than(deletion.version)) return Outcome::stale;
  // With a version, a delete may have overtaken the write that creates the provider.
  if (!deletion.version && !stored.was_deleted()) stored.require_live("id");
  if (stored.is_synced()) {
    throw Error("provider_is_synced", {{"field", "id"}, {"id", deletion.id}});
  }
  if (deletion.version) stored.record.provider.version = deletion.version;
  return stored.remove() ? Outcome::deleted : Outcome::unchanged;
}

void sync_provider(Session& session, StoredProvider& stored, const ProviderUpdate& update) {
  schema::check(update, session.config.market, session.now);
  const FieldSet given = schema::fields_given(update);
  const FieldSet lost = (stored.is_live() ? stored.record.synced_fields : ~FieldSet()) & ~given;
  if ((lost & bit_of(field_named("location"))) != 0)
    throw Error("location_required", {{"field", "location"}});
  if ((lost & bit_of(field_named("listings"))) != 0) throw Error("required", {{"field", "category"}});
  Provider provider = stored.record.provider;
  // As with a Put, ratings outlast a write that has none.
  schema::reset_fields(lost & ~bit_of(field_named("stars")), provider);
  schema::merge(update, provider);
  provider.last_active = std::max(provider.last_active, stored.record.provider.last_active);
  stored.record = {false, stored.record.generation, std::move(provider), given};
  stored.save();
}

void sync_deactivation(StoredProvider& stored) {
  if (!stored.is_live()) return;
  stored.record.provider.active = false;
  stored.record.synced_fields |= bit_of(field_named("active"));
  stored.save();
}

}  // namespace cerca::engine
