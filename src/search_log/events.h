#pragma once

#include <string>

#include "cerca/write.h"

namespace cerca::search_log {

// Throws, naming the field.
void check_event(const Event& event, Time now);

// The same for copies of one event, in every release.
std::string identity_of(const Event& event);

}  // namespace cerca::search_log
