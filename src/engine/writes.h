#pragma once

#include "cerca/write.h"
#include "engine/session.h"
#include "schema/declared.h"

// The read-modify-writes on providers, ratings and the configuration. Each refuses before it stores anything.
namespace cerca::engine {

Outcome apply(Session& session, const Put& put);
Outcome apply(Session& session, const Patch& patch);
Outcome apply(Session& session, const Delete& deletion);
Outcome apply(Session& session, const PutListing& put);
Outcome apply(Session& session, const DeleteListing& deletion);
Outcome apply(Session& session, const Rating& rating);
Outcome apply(Session& session, const WithdrawRating& withdrawal);

ImportSummary import_providers(Session& session, const ProviderSource& source, const ImportOptions& options);

ConfigVersion configure(Session& session, const ConfigChange& change);
// Throws if `changed` names a model that does not exist.
// Returns what whoever changes weights should know, if anything.
std::string check_ranking(Session& session, const config::Config& changed);

// Promotes it. kFormula is no model.
void make_live(Session& session, std::int64_t model);

// A provider's record, read for changing.
class StoredProvider {
 public:
  StoredProvider(store::Store& store, std::string_view id);

  bool is_live() const { return !body_.empty() && !record.deleted; }
  bool was_deleted() const { return record.deleted; }
  bool is_newer_than(std::optional<std::int64_t> version) const {
    return version && record.provider.version >= version;
  }
  void require_live(const std::string& field) const;

  // Merges the update, and stores the result unless nothing changed. Refuses to change what is Firestore's.
  Outcome update(const ProviderUpdate& update, schema::DeclaredChecker& declared);
  bool is_synced() const { return is_live() && record.synced_fields != 0; }
  // Leaves a tombstone.
  bool remove();
  bool save();

  ProviderRecord record;

 private:
  store::Store& store_;
  std::string body_;
};

}  // namespace cerca::engine
