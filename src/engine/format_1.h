#pragma once

#include "store/store.h"

namespace cerca::engine {

// The body that format 2 has for a record of format 1.
std::string upgrade_format_1(const store::Record& record);

}  // namespace cerca::engine
