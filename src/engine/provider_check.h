#pragma once

#include "cerca/write.h"
#include "config/config.h"

namespace cerca::engine {

inline constexpr std::size_t kMaxListings = 1000;
inline constexpr std::size_t kMaxTags = 100;
inline constexpr std::size_t kMaxLongTextBytes = 1000;  // A name, or opening hours.
inline constexpr std::size_t kMaxAttributesBytes = 16384;

// Throws, naming the field, if a value that the update gives is not allowed.
void check_update(const ProviderUpdate& update, const config::Market& market, Time now);

}  // namespace cerca::engine
