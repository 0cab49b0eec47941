#include "words/cues.h"

#include <algorithm>

namespace cerca::words {

Cues::Cues(const Analyzer& analyzer) {
  for (const Language* language : analyzer.languages()) {
    for (const Cue& cue : language->cues) by_first_word_[cue.words[0]].push_back(&cue);
  }
  for (auto& [word, cues] : by_first_word_)
    std::ranges::stable_sort(cues, std::greater(), [](const Cue* cue) { return cue->words.size(); });
}

const Cue* Cues::at(const TypedWords& typed, std::size_t position, WordSet free,
                    std::initializer_list<Cue::Kind> kinds) const {
  const auto found =
      position < typed.size() ? by_first_word_.find(typed[position].plain) : by_first_word_.end();
  if (found == by_first_word_.end()) return nullptr;
  const auto cue = std::ranges::find_if(found->second, [&](const Cue* each) {
    const std::size_t end = position + each->words.size();
    return std::ranges::contains(kinds, each->kind) &&
           (each->must_be_last ? end == typed.size() && typed.unfinished == 0 : end <= typed.size()) &&
           (words_between(position, end) & ~free) == 0 &&
           std::ranges::equal(each->words, std::span(typed.words).subspan(position, each->words.size()), {},
                              {}, &TypedWord::plain);
  });
  return cue == found->second.end() ? nullptr : *cue;
}

const Cue* Cues::named(std::string_view word, Cue::Kind kind) const {
  const auto found = by_first_word_.find(word);
  if (found == by_first_word_.end()) return nullptr;
  const auto cue = std::ranges::find_if(
      found->second, [&](const Cue* each) { return each->kind == kind && each->words.size() == 1; });
  return cue == found->second.end() ? nullptr : *cue;
}

}  // namespace cerca::words
