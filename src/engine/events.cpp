// What goes into the log besides searches, and what can be asked of its queue.
#include "search_log/events.h"

#include "cerca/log.h"
#include "engine/core.h"
#include "search_log/batch.h"

namespace cerca {

using engine::Core;
using store::LogKind;

void Engine::record(std::span<const Event> events) {
  const Time now = core_->now();
  std::string bytes;
  for (Event event : events) {
    search_log::check_event(event, now);
    if (!event.at) event.at = now;
    search_log::append_event(bytes, event);
  }
  if (core_->log().is_refusing()) throw Error("log_unavailable");
  if (!events.empty() && !core_->log().push(LogKind::events, now, bytes, events.size()))
    throw Error("log_queue_full");
}

void flush_log(const Engine& engine) { Core::of(engine).flush_log(); }

LogStatus log_status(const Engine& engine) {
  const engine::LogWriter& log = Core::of(engine).log();
  return {log.dropped(LogKind::searches), log.dropped(LogKind::events), log.size_bytes()};
}

void forward_log(Engine& engine, std::function<void(LogBatch)> outlet, bool also_keep) {
  Core::of(engine).log().forward_to(std::move(outlet), also_keep);
}

}  // namespace cerca
