#include "text/words.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <vector>

#include "text/fold.h"

namespace cerca::text {
namespace {

constexpr char kGap = 0;
constexpr char kBeyondAscii = 1;  // An apostrophe takes the same slow way.

// What each byte becomes in a word.
constexpr auto kFoldedBytes = [] {
  std::array<char, 256> folded{};
  for (char c = '0'; c <= '9'; ++c) folded[c] = c;
  for (char c = 'a'; c <= 'z'; ++c) folded[c] = folded[c - 'a' + 'A'] = c;
  std::fill(folded.begin() + 0x80, folded.end(), kBeyondAscii);
  folded['\''] = folded['`'] = kBeyondAscii;
  return folded;
}();

char folded_byte(char c) { return kFoldedBytes[static_cast<unsigned char>(c)]; }

bool is_continuation(char c) { return (c & 0xc0) == 0x80; }

UChar32 next_code_point(std::string_view text, std::uint32_t& at) {
  UChar32 character = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions)
  U8_NEXT_OR_FFFD(reinterpret_cast<const std::uint8_t*>(text.data()), at, text.size(), character);
  return character;
}

bool is_apostrophe(UChar32 c) { return std::u32string_view(U"'`´‘’ʼ").contains(static_cast<char32_t>(c)); }

bool is_letter(UChar32 c) {
  return (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_ND_MASK)) != 0 && !is_apostrophe(c);
}

// An accent that is written apart, or something unseen such as a soft hyphen.
bool continues_word(UChar32 c) { return (U_GET_GC_MASK(c) & U_GC_M_MASK) != 0 || c == 0xad || c == 0x200d; }

struct Letter {
  std::string lower;
  std::string bare;
};

Letter fold_letter(std::string_view letter) {
  UErrorCode status = U_ZERO_ERROR;
  Letter folded{.bare = fold_words(letter)};
  std::erase(folded.bare, ' ');
  icu::Normalizer2::getNFKCCasefoldInstance(status)
      ->normalize(icu::UnicodeString::fromUTF8(letter), status)
      .toUTF8String(folded.lower);
  return folded;
}

// ICU takes a microsecond over each letter.
const Letter& cached_letter(UChar32 character, std::string_view letter) {
  thread_local std::vector<std::pair<UChar32, Letter>> known(1024);
  auto& [cached, folded] = known[static_cast<std::size_t>(character) % known.size()];
  if (std::exchange(cached, character) != character) folded = fold_letter(letter);
  return folded;
}

}  // namespace

bool WordReader::next() {
  for (size_ = 0; size_ == 0;) {
    std::uint32_t at = end_;
    while (at < text_.size() && folded_byte(text_[at]) == kGap) ++at;
    if (at == text_.size()) return false;
    std::size_t size = 0;
    for (begin_ = at; at < text_.size() && folded_byte(text_[at]) > kBeyondAscii; ++at) {
      if (size < kMaxWordBytes) folded_[size++] = folded_byte(text_[at]);
    }
    size_ = size;
    end_ = at;
    if (at < text_.size() && folded_byte(text_[at]) == kBeyondAscii) read_beyond_ascii();
  }
  return true;
}

void WordReader::append(std::string_view letters) {
  if (size_ + letters.size() <= kMaxWordBytes) size_ += letters.copy(folded_ + size_, letters.size());
}

// Reads the word again from its start, or steps over what turns out to start none.
void WordReader::read_beyond_ascii() {
  size_ = 0;
  std::uint32_t at = begin_;
  for (end_ = begin_; at < text_.size();) {
    const std::uint32_t first = at;
    const UChar32 character = next_code_point(text_, at);
    if (end_ > begin_ && is_apostrophe(character)) continue;
    if (!is_letter(character)) break;
    const std::uint32_t after_letter = at;
    for (std::uint32_t ahead = at; ahead < text_.size() && continues_word(next_code_point(text_, ahead));)
      at = ahead;
    const std::string_view written = text_.substr(first, at - first);
    const auto take = [&](const Letter& letter) {
      append(kept_.contains(letter.lower) ? letter.lower : letter.bare);
    };
    at == after_letter ? take(cached_letter(character, written)) : take(fold_letter(written));
    end_ = at;
  }
  if (end_ == begin_) end_ = at;
}

std::u32string code_points(std::string_view text) {
  std::u32string characters;
  for (std::uint32_t at = 0; at < text.size();)
    characters.push_back(static_cast<char32_t>(next_code_point(text, at)));
  return characters;
}

std::size_t utf16_length(std::string_view text) {
  std::size_t length = 0;
  for (const char c : text) length += is_continuation(c) ? 0 : (c & 0xf0) == 0xf0 ? 2 : 1;
  return length;
}

}  // namespace cerca::text
