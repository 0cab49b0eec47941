#pragma once

#include "cerca/write.h"

namespace cerca::engine {

// Throws, naming the field.
void check_event(const Event& event, Time now);

}  // namespace cerca::engine
