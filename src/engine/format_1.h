#pragma once

#include "engine/migration.h"
#include "engine/records.h"

namespace cerca::engine {

// `store` has format 1, and is in a transaction.
Migration migration_from_format_1(store::Store& store);

// For erasing a user from the copy that a migration keeps.
RatingRecord decode_format_1_rating(std::string_view body);
std::string format_1_rating_without_links(std::string_view body);

}  // namespace cerca::engine
