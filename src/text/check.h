#pragma once

#include <cstddef>
#include <string_view>

#include "cerca/provider.h"

// Checks that throw, naming the field, its bounds and the value.
namespace cerca::text {

void check_range(std::string_view field, double value, double least, double most);
void check_text(std::string_view field, std::string_view value, std::size_t most_bytes);
// Not empty, and with no control character or outer space, which files and URLs would lose.
void check_id(std::string_view field, std::string_view value);
void check_place(Place place);
void check_time(std::string_view field, Time time);
// For what has already happened, by a clock that may differ from ours.
void check_past_time(std::string_view field, Time time, Time now);

// Of the kind not_found.
[[noreturn]] void refuse_unknown_provider(const std::string& field, std::string_view id);

inline constexpr std::size_t kMaxNameBytes = 255;
inline constexpr double kMaxPrice = 1e15;

}  // namespace cerca::text
