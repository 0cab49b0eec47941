// What goes into the log besides searches, and what can be asked of its queue.
#include "search_log/events.h"
#include "search_log/search_id.h"

#include <future>
#include "cerca/log.h"

#include "engine/core.h"
#include "search_log/batch.h"

namespace cerca {

using engine::Core;
using store::LogKind;

void Engine::record(std::span<const Event> events) {
  if (core_->log().is_on_own_thread()) throw Error("called_from_engine");
  const auto finished = std::make_shared<std::promise<std::expected<void, Error>>>();
  auto result = finished->get_future();
  record(events, [finished](std::expected<void, Error> outcome) { finished->set_value(std::move(outcome)); });
  if (const auto outcome = result.get(); !outcome) throw Error(outcome.error());
}

void Engine::record(std::span<const Event> events, RecordCallback done) {
  const Time now = core_->now();
  std::string bytes;
  // They stay together, so that they are kept all or none.
  store::Worth worth = store::Worth::unvouched;
  bool must_be_durable = false;
  for (Event event : events) {
    search_log::check_event(event, now);
    if (!event.at) event.at = now;
    search_log::append_event(bytes, event);
    worth = std::max(worth, engine::worth_of(event));
    // It counts by its search, so it is kept like those that were vouched for themselves.
    if (const auto id =
            worth == store::Worth::unvouched ? search_log::SearchId::parse(event.search_id) : std::nullopt;
        id && id->is_sealed(core_->snapshot()->state->secret))
      worth = store::Worth::usual;
    must_be_durable = must_be_durable || event.type != Event::Type::click;
  }
  engine::LogWriter& log = core_->log();
  if (log.is_refusing()) throw Error("log_unavailable");
  RecordCallback on_disk = must_be_durable ? std::exchange(done, {}) : RecordCallback();
  if (!events.empty() && !log.push(LogKind::events, worth, now, bytes, events.size(), std::move(on_disk)))
    throw Error("log_queue_full");
  if (done) done({});
}

void flush_log(const Engine& engine) { Core::of(engine).flush_log(); }

void update_records(const Engine& engine) {
  flush_log(engine);
  Core::of(engine).record_keeper().catch_up();
  // Another process may have done the work.
  Core::of(engine).run_and_wait({.alone = true});
}

LogStatus log_status(const Engine& engine) {
  const engine::LogWriter& log = Core::of(engine).log();
  return {log.dropped(LogKind::searches), log.dropped(LogKind::events), log.size_bytes()};
}

void forward_log(Engine& engine, std::function<void(LogBatch)> outlet, bool also_keep) {
  Core::of(engine).log().forward_to(std::move(outlet), also_keep);
}

}  // namespace cerca
