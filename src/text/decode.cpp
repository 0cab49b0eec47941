#include "text/decode.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "cerca/error.h"
#include "text/fold.h"

namespace cerca::text {

namespace {

bool has_utf8_accent(std::string_view bytes) {
  const auto is_accent = [](char lead, char next) { return lead == '\xc3' && (next & 0xc0) == 0x80; };
  return std::ranges::adjacent_find(bytes, is_accent) != bytes.end();
}

// In either encoding, some of its accents would be garbled.
[[noreturn]] void refuse_mixed(std::string_view bytes) {
  std::size_t line = 1;
  for (; is_utf8(bytes.substr(0, bytes.find('\n'))); ++line) bytes.remove_prefix(bytes.find('\n') + 1);
  throw Error("mixed_encoding", {{"line", line}});
}

}  // namespace

// ICU's statistical detector is no use here: it takes UTF-8 with fewer than four accents for Windows-1252.
Decoded decode(std::string bytes) {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark_size = 0;
  const char* marked =
      ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(bytes.size()), &mark_size, &status);
  bytes.erase(0, static_cast<std::size_t>(mark_size));
  if (marked == nullptr || marked == std::string_view("UTF-8")) {
    if (is_utf8(bytes)) return {std::move(bytes), "UTF-8"};
    if (marked != nullptr || has_utf8_accent(bytes)) refuse_mixed(bytes);
  }
  Decoded decoded{.encoding = marked == nullptr ? "windows-1252" : marked};
  icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), decoded.encoding.c_str())
      .toUTF8String(decoded.text);
  return decoded;
}

}  // namespace cerca::text
