#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cerca/error.h"

namespace cerca::text {

// The fewest insertions, deletions, substitutions and swaps of neighbours between two folded texts, or
// `most` + 1 if it takes more.
int edit_distance(std::string_view a, std::string_view b, int most);

// Up to `count` of `names`, the most like `wanted` first.
std::vector<std::string> closest(std::string_view wanted, std::span<const std::string_view> names,
                                 std::size_t count);

// `; did you mean "x"?`, or nothing if no name is near.
std::optional<Message> did_you_mean(std::string_view wanted, std::span<const std::string_view> names);

}  // namespace cerca::text
