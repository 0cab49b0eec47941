#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cerca::text {

// The form in which names are compared: lower case, no accents, single spaces.
std::string fold(std::string_view text);

// The folded text with everything but letters and digits turned into single spaces.
std::string fold_words(std::string_view text);

// Without the white space, plain or no-break, at either end.
std::string_view trim(std::string_view text);

bool is_utf8(std::string_view text);

constexpr bool is_ascii(std::string_view text) {
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

// The start of any bytes, as UTF-8 with no control characters. An ellipsis marks a cut.
std::string excerpt(std::string_view text, int most_characters);

// In double quotes and cut to a length that suits a message.
std::string quote(std::string_view text);

std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// With commas between.
std::string joined(const auto& texts) {
  std::string list;
  for (bool is_first = true; const auto& text : texts)
    list.append(std::exchange(is_first, false) ? "" : ", ").append(text);
  return list;
}

constexpr bool is_between(std::string_view text, char open, char close) {
  return text.size() > 1 && text.starts_with(open) && text.ends_with(close);
}

// Without its first and last byte.
constexpr std::string_view inside(std::string_view text) { return text.substr(1, text.size() - 2); }

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }

}  // namespace cerca::text
