#include "words/term_matches.h"

#include <algorithm>

#include "threads/work_limit.h"

namespace cerca::words {

TermMatches::TermMatches(const Dictionary& dictionary, const TypedWords& typed, WordSet literal,
                         WordSet prefix) {
  const auto add_same = [&](std::string_view spelling, WordSet words) {
    for (const Term term : dictionary.find_same(spelling))
      wholes_.push_back({term, Found::of(words, Likeness::same)});
  };
  for (std::size_t i = 0; i < typed.size(); ++i) {
    const std::string& spelling = typed[i].word.spelling;
    threads::spend(4 + spelling.size());
    if (has(prefix, i)) begun_ = dictionary.find_begun_by(spelling);
    if (i > 0) add_same(typed[i - 1].word.spelling + spelling, words_between(i - 1, i + 1));
    if (has(literal, i)) {
      add_same(spelling, word_at(i));
      continue;
    }
    for (const auto [term, likeness] : dictionary.find_alike(typed[i])) {
      // Nearly every text has fillers, and no other word is meant as a form of one.
      if (likeness != Likeness::stem || dictionary.kind(term) < Word::Kind::filler)
        wholes_.push_back({term, Found::of(word_at(i), likeness)});
    }
    add_splits(dictionary, spelling, word_at(i));
  }

  std::ranges::sort(wholes_, {}, &Whole::term);
  auto kept = wholes_.begin();
  for (const Whole& whole : wholes_) {
    if (kept != wholes_.begin() && kept[-1].term == whole.term) {
      kept[-1].found |= whole.found;
    } else {
      *kept++ = whole;
    }
    filter_.set(whole.term % filter_.size());
  }
  wholes_.erase(kept, wholes_.end());
}

void TermMatches::add_splits(const Dictionary& dictionary, std::string_view spelling, WordSet word) {
  for (std::size_t at = 1; at < spelling.size(); ++at) {
    for (const Term first : dictionary.find_same(spelling.substr(0, at))) {
      for (const Term second : dictionary.find_same(spelling.substr(at))) {
        pairs_.push_back({first, second, word});
        filter_.set(first % filter_.size()).set(second % filter_.size());
      }
    }
  }
}

}  // namespace cerca::words
