#include "search_log/events.h"

#include "codec/writer.h"
#include "search_log/search_id.h"
#include "text/check.h"

namespace cerca::search_log {

void check_event(const Event& event, Time now) {
  text::check_id("provider_id", event.provider_id);
  text::check_text("user_id", event.user_id, text::kMaxNameBytes);
  text::check_text("category", event.category, text::kMaxNameBytes);
  if (event.search_id.empty() && event.user_id.empty())
    throw Error("event_needs_link", {{"field", "search_id"}});
  if (!event.search_id.empty()) SearchId::require(event.search_id);
  if (event.stars) text::check_range("stars", *event.stars, 1, 5);
  if (event.at) text::check_past_time("at", *event.at, now);
}

std::string identity_of(const Event& e) {
  return codec::encode(e.type, e.provider_id, e.search_id, e.user_id, e.at, e.category, e.stars);
}

}  // namespace cerca::search_log
