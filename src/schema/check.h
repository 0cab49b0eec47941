#pragma once

#include "cerca/write.h"
#include "config/config.h"
#include "schema/field.h"

// Each of these throws, naming the field, if a value is not allowed.
namespace cerca::schema {

// Only the values that the update gives.
void check(const ProviderUpdate& update, const config::Market& market, Time now);

void check_count(const Field& list, std::size_t items);

}  // namespace cerca::schema
