#include <algorithm>

#include "engine/feedback_writes.h"
#include "engine/synced.h"
#include "schema/attributes.h"
#include "schema/check.h"
#include "schema/merge.h"
#include "text/check.h"
#include "text/fold.h"

namespace cerca::engine {
namespace {

using schema::bit_of;
using schema::field_named;
using schema::FieldSet;

void keep_synced_attributes(const ProviderRecord& stored, const Provider& changed) {
  if (stored.synced_attributes.empty() || stored.provider.attributes == changed.attributes) return;
  const std::vector<Attribute> kept = schema::attributes_in(changed.attributes);
  for (const Attribute& was : schema::attributes_in(stored.provider.attributes)) {
    if (std::ranges::contains(stored.synced_attributes, was.key) && !std::ranges::contains(kept, was))
      throw Error("field_is_synced", {{"field", "attributes." + was.key}, {"id", changed.id}});
  }
}

void keep_synced_fields(const ProviderRecord& stored, Provider& changed) {
  keep_synced_attributes(stored, changed);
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

Outcome update_for_program(Session& session, StoredProvider& stored, const ProviderUpdate& update) {
  schema::DeclaredChecker declared(session.config, schema::DeclaredChecker::Writers::programs);
  return stored.update(update, declared);
}

// `edit` is given all the listings, and the one that has the id, or their end.
Outcome change_listing(Session& session, const ProviderUpdate& given, const std::string& listing_id,
                       auto edit) {
  schema::check(given, session.config.market, session.now);
  text::check_id("listing_id", listing_id);
  StoredProvider stored(session.store, given.id);
  if (stored.is_newer_than(given.version)) return Outcome::stale;
  stored.require_live("id");
  std::vector<ListingUpdate> listings = *as_update(stored.record.provider).listings;
  const Outcome if_changed = edit(listings, std::ranges::find(listings, listing_id, &ListingUpdate::id));
  const Outcome outcome = update_for_program(
      session, stored, {.id = given.id, .listings = std::move(listings), .version = given.version});
  return outcome == Outcome::unchanged ? outcome : if_changed;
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

Outcome StoredProvider::update(const ProviderUpdate& update, schema::DeclaredChecker& declared) {
  const bool was_live = is_live();
  schema::merge(update, record.provider);
  if (is_synced() || declared.has_work(update, record.provider)) {
    ProviderRecord before;
    if (was_live) decode_provider(update.id, body_, before);
    declared.check(update, before.provider, record.provider);
    keep_synced_fields(before, record.provider);
  }
  record.deleted = false;
  if (!save()) return Outcome::unchanged;
  return was_live ? Outcome::updated : Outcome::created;
}

bool StoredProvider::remove() {
  if (is_live()) {
    ++record.generation;
    forget_provider(store_, record.provider.id);
  }
  record.synced_attributes.clear();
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
  return update_for_program(session, stored, put.provider);
}

Outcome apply(Session& session, const Patch& patch) {
  schema::check(patch.provider, session.config.market, session.now);
  StoredProvider stored(session.store, patch.provider.id);
  if (stored.is_newer_than(patch.provider.version)) return Outcome::stale;
  stored.require_live("id");
  return update_for_program(session, stored, patch.provider);
}

Outcome apply(Session& session, const PutListing& put) {
  const ProviderUpdate given{
      .id = put.provider_id, .listings = std::vector{put.listing}, .version = put.version};
  return change_listing(session, given, put.listing.id.value_or(""), [&](auto& listings, auto old) {
    const bool is_new = old == listings.end();
    (is_new ? listings.emplace_back() : *old) = put.listing;
    return is_new ? Outcome::created : Outcome::updated;
  });
}

Outcome apply(Session& session, const DeleteListing& deletion) {
  const ProviderUpdate given{.id = deletion.provider_id, .version = deletion.version};
  return change_listing(session, given, deletion.listing_id, [&](auto& listings, auto old) {
    if (old == listings.end())
      throw Error("unknown_listing", {{"field", "listing_id"}, {"id", deletion.listing_id}});
    if (listings.size() == 1) throw Error("last_listing", {{"field", "listing_id"}});
    listings.erase(old);
    return Outcome::deleted;
  });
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

void sync_provider(Session& session, StoredProvider& stored, ProviderUpdate update,
                   schema::DeclaredChecker& declared) {
  schema::check(update, session.config.market, session.now);
  std::erase_if(update.attribute_changes, [](const Attribute& change) { return change.json.empty(); });
  std::vector<std::string> keys;
  keys.reserve(update.attribute_changes.size());
  for (const Attribute& change : update.attribute_changes) keys.push_back(change.key);
  for (const std::string& key : stored.record.synced_attributes) {
    if (!update.attributes && !std::ranges::contains(keys, key))
      update.attribute_changes.push_back({key, ""});
  }
  const FieldSet given = schema::fields_given(update);
  const FieldSet lost = (stored.is_live() ? stored.record.synced_fields : ~FieldSet()) & ~given;
  if ((lost & bit_of(field_named("location"))) != 0)
    throw Error("location_required", {{"field", "location"}});
  if ((lost & bit_of(field_named("listings"))) != 0) throw Error("required", {{"field", "category"}});
  Provider provider = stored.record.provider;
  // As with a Put, ratings outlast a write that has none.
  schema::reset_fields(lost & ~bit_of(field_named("stars")), provider);
  schema::merge(update, provider);
  declared.check(update, stored.record.provider, provider);
  provider.last_active = std::max(provider.last_active, stored.record.provider.last_active);
  stored.record = {false, stored.record.generation, std::move(provider), given, std::move(keys)};
  stored.save();
}

void sync_deactivation(StoredProvider& stored) {
  if (!stored.is_live()) return;
  stored.record.provider.active = false;
  stored.record.synced_fields |= bit_of(field_named("active"));
  stored.save();
}

}  // namespace cerca::engine
