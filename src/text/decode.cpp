#include "text/decode.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "text/fold.h"

namespace cerca::text {

// ICU's statistical detector is no use here: it takes UTF-8 with fewer than four accents for Windows-1252.
Decoded decode(std::string bytes) {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark_size = 0;
  const char* marked =
      ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(bytes.size()), &mark_size, &status);
  bytes.erase(0, static_cast<std::size_t>(mark_size));
  if (marked == nullptr && is_utf8(bytes)) return {std::move(bytes), "UTF-8"};
  Decoded decoded{.encoding = marked == nullptr ? "windows-1252" : marked};
  icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), decoded.encoding.c_str())
      .toUTF8String(decoded.text);
  return decoded;
}

}  // namespace cerca::text
