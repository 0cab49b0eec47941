#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cerca::text {

// The form in which names are compared: lower case, no accents, single spaces.
std::string fold(std::string_view text);

// The folded text with everything but letters and digits turned into single spaces.
std::string fold_words(std::string_view text);

// Without the white space, plain or no-break, at either end.
std::string_view trim(std::string_view text);

bool is_utf8(std::string_view text);

// In double quotes and cut to a length that suits a message.
std::string quote(std::string_view text);

std::vector<std::string_view> split(std::string_view text, std::string_view separators);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }

}  // namespace cerca::text
