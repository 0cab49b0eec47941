#pragma once

#include <string_view>

namespace cerca::server {

// One line of JSON on standard error. Callers keep keys and users' places out of it.
void log_event(std::string_view level, std::string_view event, std::string_view message);

}  // namespace cerca::server
