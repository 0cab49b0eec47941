#pragma once

#include "engine/writes.h"

// Firestore's own writes. What they supply, no other write may change.
namespace cerca::engine {

inline SyncedSettings load_synced_settings(store::Store& store) {
  return load<SyncedSettings>(store, store::Kind::sync, kSyncedSettingsKey).value_or(SyncedSettings());
}

// Takes the place of the last patch. Refuses before it stores anything.
void sync_settings(Session& session, const std::string& patch);

// `update` is all that the provider's document supplies. Refuses before it changes anything.
void sync_provider(Session& session, StoredProvider& stored, ProviderUpdate update,
                   schema::DeclaredChecker& declared);
// For a document that is bad, but says that its provider is not active.
void sync_deactivation(StoredProvider& stored);

}  // namespace cerca::engine
