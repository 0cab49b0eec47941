#pragma once

#include <functional>
#include <string>

#include "cerca/store.h"

namespace cerca::cli {

// Gives `say` a sentence when a migration starts, every second or so, and when it ends.
std::function<void(const MigrationProgress&)> migration_reporter(const std::string& db,
                                                                 std::function<void(std::string_view)> say);

}  // namespace cerca::cli
