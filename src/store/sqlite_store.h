#pragma once

#include "store/store.h"

namespace cerca::store {

// `path` may be ":memory:".
std::unique_ptr<Backend> open_sqlite(const std::string& path, bool create);
// Calls `fill` on a new store, all in one file, which appears at `path` only when it is whole.
void make_sqlite_file(const std::string& path, const std::function<void(Backend&)>& fill);

}  // namespace cerca::store
