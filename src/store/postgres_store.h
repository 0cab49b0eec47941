#pragma once

#include "store/store.h"

namespace cerca::store {

// A store is the tables named cerca_* in the connection's schema, once they hold a record.
bool postgres_has_store(const std::string& url);
// Makes the tables if they are missing.
std::unique_ptr<Backend> open_postgres(const std::string& url);

}  // namespace cerca::store
