#pragma once

#include "store/store.h"

namespace cerca::store {

// A store is the tables named cerca_* in the connection's schema, once they hold a record.
bool postgres_has_store(const std::string& url);
std::unique_ptr<Backend> open_postgres(const std::string& url, bool create);

std::unique_ptr<MigrationLock> lock_postgres_for_migration(const std::string& url);

}  // namespace cerca::store
