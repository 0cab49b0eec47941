#pragma once

#include "cerca/store.h"
#include "store/store.h"

// A location is what --db takes: a file's path, a postgres:// URL or ":memory:".
namespace cerca::store {

// False if it has an @ out of place, as an unencoded password gives: any part may then be the password.
bool is_plain_url(std::string_view url);

// In whichever format it has. What is not a store of a known format is refused untouched.
std::unique_ptr<Backend> open(const std::string& location, bool create);
// Waits for its turn.
std::unique_ptr<MigrationLock> lock_for_migration(const std::string& location);

[[noreturn]] void refuse_missing_store(const std::string& location);

// Makes a new store at `location` with all of `source`'s records and log. On SQLite, it is one file.
void copy(Backend& source, const std::string& location);

}  // namespace cerca::store
