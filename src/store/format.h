#pragma once

#include "cerca/error.h"
#include "cerca/store.h"

// A format covers the tables, and what records and log batches hold. It is the same on every back end.
namespace cerca::store {

inline int known_format(std::string_view name, std::int64_t format) {
  if (format < 1) throw Error("not_a_store", {{"store", name}});
  if (format > kStoreFormat)
    throw Error("newer_format", {{"store", name}, {"format", format}, {"latest", kStoreFormat}});
  return static_cast<int>(format);
}

// Each transaction begins with this, so that a process never acts on a store that was migrated under it.
inline void check_same_format(std::string_view name, std::int64_t stored, int opened) {
  if (stored != opened) throw Error("format_changed", {{"store", name}, {"format", stored}});
}

// A cerca of format 1 makes no such check, so the table that it knows is gone from later formats.
inline std::string records_table(int format) { return format == 1 ? "records" : "records_v2"; }

}  // namespace cerca::store
