#include "engine/priors.h"

#include "engine/reads.h"
#include "engine/trusted_time.h"

namespace cerca::engine {
namespace {

using store::Kind;

PriorsRecord load_priors(store::Store& store) {
  return load<PriorsRecord>(store, Kind::setting, kPriorsKey).value();
}

stats::RatingCensus take_census(store::Store& store) {
  stats::RatingCensus census;
  for_each_live_provider(store, [&](const Provider& provider) {
    if (provider.active) census.add(provider.stars);
  });
  return census;
}

void record_step(store::Store& store, PriorsRecord& record, const PriorsStep& step) {
  record.learned = step.priors;
  save(store, Kind::priors, numbered_key(++record.steps), step);
}

// Negative if the clock has gone back.
std::int64_t periods_since_step(const PriorsRecord& record, const stats::PriorsModel& model, Time now) {
  return (period_start(now, model) - period_start(record.stepped_at, model)) /
         std::chrono::days(model.period_days);
}

}  // namespace

bool are_priors_due(store::Store& store, const config::Config& config, Time now) {
  const std::int64_t periods = periods_since_step(load_priors(store), config.priors, now);
  // If the last step was taken by a wrong clock, they start again from now. Replicas' clocks can differ by
  // one period, around midnight.
  return periods > 0 || (periods < -1 && !has_clock_leapt_back(store, now));
}

void step_priors(Session& session) {
  if (!are_priors_due(session.store, session.config, session.now)) return;
  const stats::PriorsModel& model = session.config.priors;
  PriorsRecord record = load_priors(session.store);
  const std::int64_t due = periods_since_step(record, model, session.now);
  Priors priors = record.learned.value_or(model.initial());
  const Priors target = take_census(session.store).target(priors, model);
  for (std::int64_t ago = due - 1; ago >= 0; --ago) {
    priors = step_towards(target, priors, model);
    const Time at = period_start(session.now, model) - std::chrono::days(ago * model.period_days);
    record_step(session.store, record, {PriorsStep::Cause::period, at, priors});
  }
  record.stepped_at = session.now;
  save(session.store, Kind::setting, kPriorsKey, record);
}

bool set_priors_after_load(Session& session) {
  const stats::PriorsModel& model = session.config.priors;
  PriorsRecord record = load_priors(session.store);
  if (record.set_by_load || !model.first_load_ratings) return false;
  stats::RatingCensus census = take_census(session.store);
  if (census.ratings() < *model.first_load_ratings) return false;
  record.set_by_load = true;
  record_step(session.store, record,
              {PriorsStep::Cause::first_load, session.now, census.target(model.initial(), model)});
  save(session.store, Kind::setting, kPriorsKey, record);
  return true;
}

PriorsReport report_priors(store::Store& store) {
  VersionedConfig current;
  current.refresh(store);
  const Priors learned = load_priors(store).learned.value_or(current.config->priors.initial());
  return {current.config->pinned(learned), learned, load_all<PriorsStep>(store, Kind::priors)};
}

}  // namespace cerca::engine
