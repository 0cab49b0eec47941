#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cerca::text {

inline constexpr std::size_t kMaxWordBytes = 60;

// Goes through a text's words: its runs of letters and digits. Each is given in lower case, with no accents
// or apostrophes, and cut to kMaxWordBytes.
class WordReader {
 public:
  // `kept_letters`, such as "ñ", keep their accents. Both texts must outlive the reader.
  WordReader(std::string_view text, std::string_view kept_letters) : text_(text), kept_(kept_letters) {}

  // False at the end.
  bool next();
  std::string_view word() const { return {folded_, size_}; }
  // Of the word as it was written, in bytes.
  std::uint32_t begin() const { return begin_; }
  std::uint32_t end() const { return end_; }

 private:
  void append(std::string_view letters);
  void read_beyond_ascii();

  std::string_view text_;
  std::string_view kept_;
  std::uint32_t begin_ = 0;
  std::uint32_t end_ = 0;
  std::size_t size_ = 0;
  char folded_[kMaxWordBytes];
};

std::u32string code_points(std::string_view text);
// As JavaScript, Dart, Kotlin and Swift's NSString count.
std::size_t utf16_length(std::string_view text);

}  // namespace cerca::text
