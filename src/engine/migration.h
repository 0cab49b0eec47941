#pragma once

#include "cerca/engine.h"
#include "store/store.h"

namespace cerca::engine {

// The store at `db`, in kStoreFormat. An older one is migrated first or, if it is read-only, converted as it
// is read. Throws if it needs a migration while another process has it open.
std::unique_ptr<store::Backend> open_in_current_format(const std::string& db, const OpenOptions& options);

}  // namespace cerca::engine
