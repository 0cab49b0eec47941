#pragma once

#include "engine/migration.h"

namespace cerca::engine {

// `store` has format 1, and is in a transaction.
Migration migration_from_format_1(store::Store& store);

}  // namespace cerca::engine
