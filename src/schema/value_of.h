#pragma once

#include <span>

#include "schema/fields.h"

namespace cerca::schema {

// What one field holds. Texts point into the provider. A number, a time or a version may be missing, and a
// field that is only a way in, such as `currency`, always is.
using FieldValue = std::variant<std::monostate, bool, double, std::int64_t, Time, std::string_view,
                                std::span<const std::string>, std::span<const double>>;

// `listing` is the one that fields of that scope are taken from.
FieldValue value_of(const Field& field, const Provider& provider, const Listing& listing);

}  // namespace cerca::schema
