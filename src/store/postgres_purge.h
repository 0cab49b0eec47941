#pragma once

#include "store/postgres.h"

namespace cerca::store::postgres {

// Each of these waits some seconds for other sessions' transactions, and then throws.

// Returns when those that were writing to the table have ended.
void wait_for_writers(Connection& connection, const std::string& table);

// Rewrites a table's files without its deleted and replaced rows. The table is locked meanwhile.
void purge_table(Connection& connection, const std::string& table);

}  // namespace cerca::store::postgres
