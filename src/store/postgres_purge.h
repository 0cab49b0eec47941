#pragma once

#include "store/postgres.h"

namespace cerca::store::postgres {

// Rewrites a table's files without its deleted and replaced rows. The table is locked meanwhile.
void purge_table(Connection& connection, const std::string& table);

}  // namespace cerca::store::postgres
