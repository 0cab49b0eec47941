#pragma once

#include "words/typed_words.h"

namespace cerca::words {

// Finds the cues of the languages in use among typed words.
class Cues {
 public:
  explicit Cues(const Analyzer& analyzer);

  // Most words start none.
  bool may_start(std::string_view plain_word) const { return by_first_word_.contains(plain_word); }
  // The longest cue of these kinds that starts at `position`, among the `free` words.
  const Cue* at(const TypedWords& typed, std::size_t position, WordSet free,
                std::initializer_list<Cue::Kind> kinds) const;
  // One of a single word, such as the "k" of "80k".
  const Cue* named(std::string_view word, Cue::Kind kind) const;

 private:
  text::FlatMap<std::vector<const Cue*>> by_first_word_;
};

}  // namespace cerca::words
