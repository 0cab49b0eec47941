#pragma once

#include <algorithm>
#include <bitset>

#include "words/typed_words.h"

namespace cerca::words {

// Which typed words some stored text has. Each set includes those before it.
struct Found {
  WordSet as_typed = 0;  // Also as a prefix, or run together.
  WordSet without_typos = 0;
  WordSet within_one_typo = 0;
  WordSet at_all = 0;

  static Found of(WordSet words, Likeness likeness) {
    const auto within = [&](Likeness worst) { return likeness <= worst ? words : 0; };
    return {within(Likeness::same), within(Likeness::stem), within(Likeness::one_typo), words};
  }
  Found& operator|=(const Found& other) {
    as_typed |= other.as_typed;
    without_typos |= other.without_typos;
    within_one_typo |= other.within_one_typo;
    at_all |= other.at_all;
    return *this;
  }
  int typos_in(WordSet words) const {
    return std::popcount(words & ~without_typos) + std::popcount(words & ~within_one_typo);
  }
};

// The words of one dictionary that match each typed word.
class TermMatches {
 public:
  // The `literal` words match only as they are spelled. The last of `prefix`, if any, also matches what it
  // begins.
  TermMatches(const Dictionary& dictionary, const TypedWords& typed, WordSet literal, WordSet prefix);

  struct Whole {
    Term term;
    Found found;
  };
  // Two stored words in a row that one typed word stands for.
  struct Pair {
    Term first;
    Term second;
    WordSet word;
  };

  std::span<const Whole> wholes() const { return {wholes_.data(), wholes_.size()}; }
  std::span<const Pair> pairs() const { return {pairs_.data(), pairs_.size()}; }
  std::span<const TermRange> begun() const { return {begun_.data(), begun_.size()}; }

  // Nearly all terms match nothing, and this says so quickly.
  bool may_match(Term term) const { return filter_[term % filter_.size()]; }
  Found as_whole(Term term) const {
    const auto whole = std::ranges::lower_bound(wholes_, term, {}, &Whole::term);
    return whole != wholes_.end() && whole->term == term ? whole->found : Found();
  }
  WordSet as_pair(Term first, Term second) const {
    WordSet words = 0;
    for (const Pair& pair : pairs_) words |= pair.first == first && pair.second == second ? pair.word : 0;
    return words;
  }
  bool is_begun(Term term) const {
    return std::ranges::any_of(begun_, [&](TermRange range) { return range.contains(term); });
  }

 private:
  void add_splits(const Dictionary& dictionary, std::string_view spelling, WordSet word);

  boost::container::small_vector<Whole, 16> wholes_;  // By term.
  boost::container::small_vector<Pair, 2> pairs_;
  Dictionary::Ranges begun_;
  std::bitset<1024> filter_;  // Of whole terms, and the halves of pairs.
};

}  // namespace cerca::words
