#pragma once

#include <fmt/format.h>

#include "cerca/error.h"

namespace cerca::store {

// Of the tables, and of what records and log batches hold. It is the same on every back end.
inline constexpr std::int64_t kFormat = 1;

inline void check_format(std::string_view name, std::int64_t format) {
  if (format <= kFormat) return;
  throw Error("newer_format", {{"store", name}, {"format", format}, {"latest", kFormat}});
}

}  // namespace cerca::store
