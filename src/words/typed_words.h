#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "words/dictionary.h"

namespace cerca::words {

// A bit for each typed word.
using WordSet = std::uint64_t;
inline constexpr std::size_t kMaxTypedWords = 64;

constexpr WordSet word_at(std::size_t position) { return WordSet{1} << position; }
constexpr WordSet words_between(std::size_t first, std::size_t end) {
  return first == end ? 0 : ~WordSet{0} >> (kMaxTypedWords - (end - first)) << first;
}
constexpr bool has(WordSet words, std::size_t position) { return (words >> position & 1) != 0; }

struct TypedWord : Probe {
  std::uint32_t begin;  // In the text, in bytes.
  std::uint32_t end;
};

// What a user typed, as words. Those past kMaxTypedWords are left out.
struct TypedWords {
  // The text must outlive this. With `may_be_unfinished`, so may its last word be, unless a space follows it.
  TypedWords(std::string_view typed, bool may_be_unfinished, const Analyzer& analyzer);

  std::size_t size() const { return words.size(); }
  const TypedWord& operator[](std::size_t position) const { return words[position]; }
  WordSet all() const { return words_between(0, size()); }
  // As they were typed. Words that are not neighbours get a space between.
  std::string written(WordSet some) const;

  std::string_view text;
  std::vector<TypedWord> words;
  WordSet fillers = 0;
  WordSet unfinished = 0;
};

}  // namespace cerca::words
