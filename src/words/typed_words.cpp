#include "words/typed_words.h"

#include "threads/work_limit.h"

namespace cerca::words {

TypedWords::TypedWords(std::string_view typed, bool may_be_unfinished, const Analyzer& analyzer)
    : text(typed) {
  threads::spend(text.size() * (1 + analyzer.languages().size()));
  words.reserve(4);
  for (text::WordReader reader = analyzer.read(text); words.size() < kMaxTypedWords && reader.next();) {
    Word word = analyzer.analyze(reader.word());
    if (word.is_filler()) fillers |= word_at(words.size());
    if (may_be_unfinished && reader.end() == text.size()) unfinished = word_at(words.size());
    const int typos = word.is_filler() ? 0 : 2;
    words.push_back({{std::move(word), analyzer, typos}, reader.begin(), reader.end()});
  }
}

std::string TypedWords::written(WordSet some) const {
  std::string joined;
  while (some != 0) {
    const auto first = static_cast<std::size_t>(std::countr_zero(some));
    const std::size_t end = first + static_cast<std::size_t>(std::countr_one(some >> first));
    joined.append(joined.empty() ? "" : " ")
        .append(text, words[first].begin, words[end - 1].end - words[first].begin);
    some &= ~words_between(first, end);
  }
  return joined;
}

}  // namespace cerca::words
