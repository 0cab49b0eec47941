#include "json/writer.h"

#include <fmt/format.h>

#include <cmath>

#include "text/time.h"

namespace cerca::json {

void Writer::grow(std::size_t bytes) { buffer_.resize(2 * (size_ + bytes) + 256); }

void Writer::value(std::string_view text) {
  char* at = room(6 * text.size() + 2);
  *at++ = '"';
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x20) [[unlikely]] {
      at = fmt::format_to(at, "\\u{:04x}", static_cast<int>(c));
      continue;
    }
    if (c == '"' || c == '\\') [[unlikely]]
      *at++ = '\\';
    *at++ = c;
  }
  *at++ = '"';
  finish(at);
}

void Writer::value(double number) {
  if (!std::isfinite(number)) return value(Raw{"null"});
  // The shortest form of 100000 is 1e+05, which no reader of a price expects.
  if (std::abs(number) < 1e18 && number == static_cast<double>(static_cast<std::int64_t>(number)))
    return value(static_cast<std::int64_t>(number));
  char* at = room(kLongestNumber);
  finish(std::to_chars(at, at + kLongestNumber, number).ptr);
}

// With all its digits as a double: one that reads it as either type gets the same number.
void Writer::value(float number) { value(static_cast<double>(number)); }

void Writer::value(Rounded number) {
  constexpr std::uint32_t kPowers[] = {1,       10,        100,        1000,        10'000,
                                       100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};
  if (!(std::abs(number.value) < 1e9)) return value(number.value);
  const std::uint64_t scale = kPowers[number.decimals];
  const auto scaled =
      static_cast<std::uint64_t>(std::llrint(std::abs(number.value) * static_cast<double>(scale)));
  char* at = room(kLongestNumber);
  char* const end = at + kLongestNumber;
  if (number.value < 0 && scaled != 0) *at++ = '-';
  at = std::to_chars(at, end, scaled / scale).ptr;
  if (scaled % scale != 0) {
    // A leading 1 keeps the fraction's zeros, and then gives its place to the point.
    char* point = at;
    at = std::to_chars(at, end, scale + scaled % scale).ptr;
    *point = '.';
    while (at[-1] == '0') --at;
  }
  finish(at);
}

void Writer::value(Time time) { value(text::format_time(time)); }

}  // namespace cerca::json
