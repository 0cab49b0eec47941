#include "text/fold.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

namespace cerca::text {
namespace {

constexpr std::string_view kNoBreakSpace = "\u00a0";

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string fold_unicode(std::string_view text, bool words_only) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString folded = icu::Normalizer2::getNFKCCasefoldInstance(status)->normalize(
      icu::UnicodeString::fromUTF8(text), status);
  const icu::UnicodeString decomposed = icu::Normalizer2::getNFDInstance(status)->normalize(folded, status);
  icu::UnicodeString bare;
  for (const char16_t unit : std::u16string_view(decomposed)) {
    // Only European accents go: in other scripts, marks are what tells words apart.
    if (unit >= 0x300 && unit <= 0x36f) continue;
    bare.append(words_only && (U_GET_GC_MASK(unit) & (U_GC_P_MASK | U_GC_S_MASK)) != 0 ? u' ' : unit);
  }
  std::string result;
  return bare.toUTF8String(result);
}

// Lowers ASCII capitals, and turns each run of gaps into one space between words.
template <class IsGap>
std::string tidy(std::string text, IsGap is_gap) {
  std::size_t size = 0;
  for (const char c : text) {
    if (!is_gap(c)) {
      text[size++] = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    } else if (size > 0 && text[size - 1] != ' ') {
      text[size++] = ' ';
    }
  }
  text.resize(size > 0 && text[size - 1] == ' ' ? size - 1 : size);
  return text;
}

}  // namespace

std::string fold(std::string_view text) {
  return tidy(is_ascii(text) ? std::string(text) : fold_unicode(text, false), is_space);
}

std::string fold_words(std::string_view text) {
  return tidy(is_ascii(text) ? std::string(text) : fold_unicode(text, true), [](char c) {
    return static_cast<unsigned char>(c) < 0x80 && !is_digit(c) && !is_lower(static_cast<char>(c | 0x20));
  });
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && (is_space(text.front()) || text.starts_with(kNoBreakSpace))) {
    text.remove_prefix(is_space(text.front()) ? 1 : kNoBreakSpace.size());
  }
  while (!text.empty() && (is_space(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(is_space(text.back()) ? 1 : kNoBreakSpace.size());
  }
  return text;
}

bool is_utf8(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t at = 0; at < text.size();) {
    UChar32 character = 0;
    U8_NEXT(bytes, at, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    if (character < 0) return false;
  }
  return true;
}

std::string excerpt(std::string_view text, int most_characters) {
  const icu::UnicodeString whole = icu::UnicodeString::fromUTF8(text.substr(0, 4UZ * most_characters + 4));
  const int end = whole.moveIndex32(0, most_characters);
  std::string result;
  whole.tempSubString(0, end).toUTF8String(result);
  std::ranges::replace_if(result, is_control, ' ');
  return end < whole.length() ? result + "…" : result;
}

std::string quote(std::string_view text) { return '"' + excerpt(text, 60) + '"'; }

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (const auto part = trim(text.substr(start, end - start)); !part.empty()) parts.push_back(part);
    start = end + 1;
  }
  return parts;
}

}  // namespace cerca::text
