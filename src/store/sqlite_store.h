#pragma once

#include "store/store.h"

namespace cerca::store {

// `path` may be ":memory:".
std::unique_ptr<Backend> open_sqlite(const std::string& path, bool create);
// Calls `fill` on a new store that keeps its log in its one file, and which appears at `path` only when
// whole.
void make_sqlite_file(const std::string& path, const std::function<void(Backend&)>& fill);

}  // namespace cerca::store
