#include "cerca/engine.h"

#include "engine/core.h"
#include "engine/migration.h"
#include "engine/priors.h"
#include "engine/writes.h"
#include "search/search.h"
#include "store/location.h"
#include "text/check.h"
#include "text/failure.h"

namespace cerca {

using engine::Session;
using store::Kind;
using store::Store;

namespace {

Outcome apply_any(Session& session, const Write& change) {
  return std::visit([&](const auto& write) { return engine::apply(session, write); }, change);
}

// Even with no log, a rating says whom its user has hired.
void follow_if_rating(engine::Core& core, const Write& change) {
  if (std::holds_alternative<Rating>(change) || std::holds_alternative<WithdrawRating>(change))
    core.record_keeper();
}

}  // namespace

Engine Engine::open(const std::string& db, OpenOptions options) {
  auto backend = engine::open_in_current_format(db, options);
  return engine::Core::open(std::move(backend), std::move(options));
}

bool Engine::is_new() const { return core_->is_new(); }

Time Engine::now() const { return core_->now(); }

void Engine::load_index() const { core_->snapshot(); }

void Engine::wait_for_writes() noexcept { core_->finish_queued_jobs(); }

std::vector<Suggestion> Engine::suggest(const SuggestRequest& request) const {
  const engine::SnapshotPtr snapshot = core_->snapshot();
  const config::Config& config = *snapshot->view().config;
  const auto open_log = [core = core_.get()] {
    core->flush_log();
    return core->backend().connect_log(false);
  };
  std::vector<Meaning> sought;
  if (text::trim(request.prefix).empty()) {
    sought = core_->demand().most_sought(request.near, request.radius_km.value_or(config.radius_km),
                                         {open_log, now(), config.learning.trusts_anyone});
  }
  return search::suggest(snapshot->view(), request, sought);
}

std::vector<SearchResult> Engine::suggest_providers(const SuggestRequest& request) const {
  return search::suggest_providers(core_->snapshot()->view(), request, now());
}

ReferencePrice Engine::price(const PriceRequest& request) const {
  return search::reference_price(core_->snapshot()->view(), request);
}

std::optional<Provider> Engine::provider(std::string_view id) const {
  return core_->read([&](Store& store) {
    engine::StoredProvider stored(store, id);
    return stored.is_live() ? std::optional(std::move(stored.record.provider)) : std::nullopt;
  });
}

void Engine::for_each_provider(const std::function<void(const Provider&)>& visit) const {
  engine::ProviderRecord decoded;
  core_->read([&](Store& store) {
    store.scan_kind(Kind::provider, [&](const store::Record& record) {
      engine::decode_provider(record.key, record.body, decoded);
      if (!decoded.deleted) visit(decoded.provider);
    });
  });
}

Outcome Engine::write(Write change) {
  follow_if_rating(*core_, change);
  Outcome outcome{};
  core_->run_and_wait({.apply = [&](Session& session) { outcome = apply_any(session, change); }});
  return outcome;
}

void Engine::write(Write change, WriteCallback done) {
  follow_if_rating(*core_, change);
  const auto pending = std::make_shared<std::pair<Write, Outcome>>(std::move(change), Outcome{});
  core_->submit({[pending](Session& session) { pending->second = apply_any(session, pending->first); },
                 [pending, done = std::move(done)](const std::exception_ptr& failure) {
                   failure ? done(std::unexpected(text::error_of(failure))) : done(pending->second);
                 }});
}

ImportSummary Engine::import(const ProviderSource& source, const ImportOptions& options) {
  return core_->commit([&](Session& session) { return engine::import_providers(session, source, options); });
}

ConfigVersion Engine::config(std::optional<std::int64_t> version) const {
  return core_->read([&](Store& store) { return engine::load_config(store, version); });
}

ConfigVersion Engine::configure(const ConfigChange& change) {
  return core_->commit([&](Session& session) { return engine::configure(session, change); });
}

std::vector<ConfigVersion> Engine::config_history() const { return core_->read(engine::config_history); }

PriorsReport Engine::priors() const { return core_->read(engine::report_priors); }

std::vector<Neighborhood> Engine::neighborhoods() const { return core_->read(engine::load_neighborhoods); }

void Engine::set_neighborhoods(const std::vector<Neighborhood>& neighborhoods) {
  for (const Neighborhood& neighborhood : neighborhoods) {
    text::check_id("name", neighborhood.name);
    for (const std::vector<Place>& ring : neighborhood.rings) std::ranges::for_each(ring, text::check_place);
  }
  core_->commit([&](Session& session) {
    engine::save(session.store, Kind::setting, engine::kNeighborhoodsKey, neighborhoods);
    const std::int64_t version = engine::load_number(session.store, engine::kNeighborhoodsVersionKey);
    engine::save(session.store, Kind::setting, engine::kNeighborhoodsVersionKey, version + 1);
  });
}

void Engine::backup(const std::string& db) const {
  core_->flush_log();
  store::copy(core_->backend(), db);
}

}  // namespace cerca
