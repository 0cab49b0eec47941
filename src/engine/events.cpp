#include "engine/events.h"

#include "engine/core.h"
#include "engine/search_id.h"
#include "text/check.h"

namespace cerca {

void engine::check_event(const Event& event, Time now) {
  text::check_id("provider_id", event.provider_id);
  text::check_text("user_id", event.user_id, text::kMaxNameBytes);
  text::check_text("category", event.category, text::kMaxNameBytes);
  if (event.search_id.empty() && event.user_id.empty())
    throw Error("event_needs_link", {{"field", "search_id"}});
  if (!event.search_id.empty()) SearchId::require(event.search_id);
  if (event.stars) text::check_range("stars", *event.stars, 1, 5);
  if (event.at) text::check_past_time("at", *event.at, now);
}

void Engine::record(std::span<const Event> events) {
  const Time now = core_->now();
  std::string bytes;
  for (Event event : events) {
    engine::check_event(event, now);
    if (!event.at) event.at = now;
    bytes += codec::encode(event);
  }
  if (core_->log().is_refusing()) throw Error("log_unavailable");
  if (!events.empty() && !core_->log().push(store::LogKind::events, now, bytes, events.size())) {
    throw Error("log_queue_full");
  }
}

}  // namespace cerca
