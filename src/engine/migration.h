#pragma once

#include "cerca/engine.h"
#include "store/store.h"

namespace cerca::engine {

// Takes one store from a format to the next.
struct Migration {
  struct NewRecord {
    store::Kind kind;
    std::string key;
    std::string body;
  };
  std::function<std::string(const store::Record&)> body_of;
  std::vector<NewRecord> added;
};

// The store at `db`, in kStoreFormat. An older one is migrated first or, if it is read-only, converted as it
// is read. Throws if it needs a migration while another process has it open.
std::unique_ptr<store::Backend> open_in_current_format(const std::string& db, const OpenOptions& options);

}  // namespace cerca::engine
