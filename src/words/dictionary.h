#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "words/analyzer.h"

namespace cerca::words {

// A word's place in a dictionary.
using Term = std::uint32_t;

struct TermRange {
  Term first = 0;
  Term end = 0;

  bool contains(Term term) const { return term - first < end - first; }
};

// How a stored word matches a typed one, the closest first.
enum class Likeness : std::uint8_t { same, sound, stem, one_typo, two_typos, none };

// One edit from five letters, two from nine, and none with a digit.
int typos_allowed(std::string_view plain_spelling);

// A typed word, with the keys under which a dictionary has all that are like it.
struct Probe {
  Probe(Word typed, const Analyzer& analyzer, int typos);

  Word word;
  std::string plain;
  int most_typos;
  boost::container::small_vector<std::uint64_t, 16> keys;
};

// Distinct words, in order, which can be found by their start, sound, stem or a misspelling. It never
// changes.
//
// Two words that are k edits apart become equal once up to k letters are deleted from each. So a word is
// filed under each such deletion, and a search tries its own and checks the few words that it meets.
class Dictionary {
 public:
  Dictionary() = default;
  Dictionary(std::span<const Word> sorted_words, std::shared_ptr<const Analyzer> analyzer);

  std::size_t size() const { return kinds_.size(); }
  std::string_view spelling(Term term) const {
    return std::string_view(letters_).substr(starts_[term], starts_[term + 1] - starts_[term]);
  }
  Word::Kind kind(Term term) const { return kinds_[term]; }

  struct Alike {
    Term term;
    Likeness likeness;
  };
  using Matches = boost::container::small_vector<Alike, 16>;
  // In order of term.
  Matches find_alike(const Probe& probe) const;

  // There may be several, as a plain letter finds an accented one too.
  using Terms = boost::container::small_vector<Term, 2>;
  using Ranges = boost::container::small_vector<TermRange, 2>;
  Terms find_same(std::string_view spelling) const;
  Ranges find_begun_by(std::string_view prefix) const;

 private:
  std::size_t bucket_of(std::uint64_t key) const { return key >> bucket_shift_; }
  std::uint32_t fingerprint_of(std::uint64_t key) const {
    return static_cast<std::uint32_t>(key >> 8) & ~term_mask_;
  }
  void for_each_filed_under(std::uint64_t key, auto&& visit) const;
  Likeness compare(const Probe& probe, Term term) const;
  TermRange range_of(std::string_view prefix) const;
  void add_ranges(const std::string& prefix, std::size_t from, Ranges& ranges) const;

  std::shared_ptr<const Analyzer> analyzer_;
  std::string letters_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint64_t> heads_;  // Each word's first eight bytes, as a number that sorts as they do.
  std::vector<Word::Kind> kinds_;
  std::vector<Word::Keys> keys_;  // By term, then by language.
  bool has_kept_letters_ = false;

  // A hash table from key to terms. An entry is a term, under some bits of its key.
  std::vector<std::uint32_t> bucket_starts_;
  std::vector<std::uint32_t> entries_;
  int bucket_shift_ = 0;
  std::uint32_t term_mask_ = 0;
};

}  // namespace cerca::words
