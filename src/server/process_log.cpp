#include "server/process_log.h"

#include <cstdio>

#include "json/writer.h"
#include "text/time.h"

namespace cerca::server {

void log_event(std::string_view level, std::string_view event, std::string_view message) {
  const std::string line = json::to_json([&](json::Writer& out) {
    out.field("time", text::now());
    out.field("severity", level);
    out.field("event", event);
    out.field("message", message);
  });
  std::fprintf(stderr, "%s\n", line.c_str());
}

}  // namespace cerca::server
