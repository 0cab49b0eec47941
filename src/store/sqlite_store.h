#pragma once

#include "store/store.h"

namespace cerca::store {

// `path` may be ":memory:".
std::unique_ptr<Backend> open_sqlite(const std::string& path, bool create);
std::unique_ptr<MigrationLock> lock_sqlite_for_migration(const std::string& path);

// Makes an empty file that only its owner may read, unless there is one: a store says where people live.
void create_private_file(const std::string& path);

// Calls `fill` on a new store, all in one file, which appears at `path` only when it is whole.
void make_sqlite_file(const std::string& path, const std::function<void(Backend&)>& fill);

std::vector<std::string> copies_kept_by_migrations(const std::string& absolute_path);

}  // namespace cerca::store
