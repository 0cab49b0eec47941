#include "engine/priors.h"
#include "engine/writes.h"
#include "schema/check.h"
#include "schema/merge.h"

namespace cerca::engine {
namespace {

using Mode = ImportOptions::Mode;

void keep_live_data(ProviderUpdate& update, const Provider& stored, ImportSummary& summary) {
  if (update.stars && rating_count(*update.stars) < rating_count(stored.stars)) {
    update.stars.reset();
    ++summary.kept_ratings;
  }
  if (update.last_active && *update.last_active < stored.last_active) {
    update.last_active.reset();
    ++summary.kept_last_active;
  }
}

void count(Outcome outcome, ImportSummary& summary) {
  switch (outcome) {
    case Outcome::created: ++summary.created; break;
    case Outcome::unchanged: ++summary.unchanged; break;
    case Outcome::stale: ++summary.stale; break;
    default: ++summary.updated;
  }
}

void import_one(Session& session, ProviderUpdate update, Mode mode, schema::DeclaredChecker& declared,
                ImportSummary& summary) {
  if (mode == Mode::put) return count(apply(session, Put{std::move(update)}), summary);
  schema::check(update, session.config.market, session.now);
  StoredProvider stored(session.store, update.id);
  if (stored.was_deleted() && mode == Mode::guarded) {
    ++summary.kept_deleted;
  } else if (stored.is_newer_than(update.version)) {
    ++summary.stale;
  } else {
    if (stored.is_live()) schema::inherit_listings(update, stored.record.provider);
    if (mode == Mode::overwrite) update.rating_count_is_assumed = false;
    if (mode == Mode::guarded) keep_live_data(update, stored.record.provider, summary);
    count(stored.update(update, declared), summary);
  }
}

}  // namespace

ImportSummary import_providers(Session& session, const ProviderSource& source, const ImportOptions& options) {
  ImportSummary summary;
  schema::DeclaredChecker declared(session.config, schema::DeclaredChecker::Writers::people);
  while (auto update = source()) {
    try {
      import_one(session, *std::move(update), options.mode, declared, summary);
    } catch (const Error& error) {
      if (!options.on_refused || error.kind() == Error::Kind::unavailable) throw;
      options.on_refused(error);
    }
  }
  summary.set_priors = set_priors_after_load(session);
  session.roll_back = options.dry_run;
  return summary;
}

}  // namespace cerca::engine
