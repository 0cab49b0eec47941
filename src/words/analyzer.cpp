#include "words/analyzer.h"

#include <algorithm>

#include "text/fold.h"

namespace cerca::words {

Analyzer::Analyzer(const config::Words& settings) {
  const auto mark = [&](std::string_view word, Word::Kind kind) {
    Word::Kind& known = kinds_[std::string(word)];
    known = std::max(known, kind);
  };
  for (const std::string& code : settings.languages) {
    const Language& language = *languages_.emplace_back(&language_named(code));
    kept_letters_ += language.kept_letters;
    for (const std::string_view letter : text::split(language.kept_letters, " "))
      kept_.push_back({std::string(letter), text::fold(letter)[0]});
    for (const std::string& word : language.personal_names) mark(word, Word::Kind::personal_name);
    for (const std::string& word : language.fillers) mark(word, Word::Kind::filler);
    for (const std::string& word : language.stop_words) mark(word, Word::Kind::stop);
    sorted_names_.append_range(language.personal_names);
  }
  std::ranges::sort(sorted_names_);
  for (const std::string& ignored : settings.ignored) {
    for (text::WordReader reader = read(ignored); reader.next();) {
      mark(reader.word(), Word::Kind::filler);
      mark(plain(reader.word()), Word::Kind::filler);
    }
  }
}

// The lists are spelled with no accents. A kept one makes another word of a stop word, as "uñas" is of
// "unas".
Word::Kind Analyzer::kind_of(std::string_view spelling) const {
  if (const auto found = kinds_.find(spelling); found != kinds_.end()) return found->second;
  if (text::is_ascii(spelling)) return Word::Kind::ordinary;
  const auto found = kinds_.find(plain(spelling));
  return found == kinds_.end() || found->second == Word::Kind::stop ? Word::Kind::ordinary : found->second;
}

Word Analyzer::analyze(std::string_view spelling) const {
  constexpr std::size_t kShortestWithForms = 3;
  Word word{std::string(spelling), kind_of(spelling)};
  const std::string letters = plain(spelling);
  const bool has_forms = letters.size() >= kShortestWithForms && word.kind != Word::Kind::stop &&
                         std::ranges::none_of(letters, text::is_digit);
  for (std::uint64_t seed = 0; const Language* language : languages_) {
    const auto key = [&](const std::string& part, std::string_view whole) {
      return text::stable_hash(language->sound_of(part, whole), ++seed) | 1;
    };
    const std::string_view regular = language->regular_form(letters);
    word.keys.push_back(has_forms ? Word::Keys{key(language->base_of(letters), letters),
                                               key(language->stem_of(regular), regular)}
                                  : Word::Keys());
  }
  return word;
}

std::string Analyzer::sound_of(std::string_view spelling) const {
  std::string letters = plain(spelling);
  return languages_.empty() ? letters : languages_[0]->sound_of(languages_[0]->singular_of(letters), letters);
}

std::string Analyzer::plain(std::string_view spelling) const {
  std::string letters(spelling);
  for (const auto& [accented, plain] : kept_) {
    for (std::size_t at = 0; (at = letters.find(accented, at)) != std::string::npos;)
      letters.replace(at, accented.size(), 1, plain);
  }
  return letters;
}

bool Analyzer::begins_personal_name(std::string_view prefix) const {
  const auto name = std::ranges::lower_bound(sorted_names_, prefix);
  return name != sorted_names_.end() && name->starts_with(prefix);
}

}  // namespace cerca::words
