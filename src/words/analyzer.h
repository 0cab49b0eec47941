#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"
#include "text/flat_map.h"
#include "text/words.h"
#include "words/language.h"

namespace cerca::words {

struct Word {
  enum class Kind : std::uint8_t {
    ordinary,
    personal_name,
    filler,  // It says nothing of what is wanted, unless a phrase of the catalog has it.
    stop,    // It never does.
  };

  // Hashes that other forms of the word share in one language. 0 matches nothing.
  struct Keys {
    std::uint64_t sound = 0;  // Of its base.
    std::uint64_t stem = 0;
  };

  std::string spelling;  // As text::WordReader gives it.
  Kind kind{};
  boost::container::static_vector<Keys, config::kLanguages.size()> keys;  // By language in use.

  bool is_filler() const { return kind >= Kind::filler; }
};

// What the languages in use make of single words.
class Analyzer {
 public:
  explicit Analyzer(const config::Words& settings);

  std::span<const Language* const> languages() const { return languages_; }
  text::WordReader read(std::string_view text) const { return {text, kept_letters_}; }
  Word analyze(std::string_view spelling) const;
  Word::Kind kind_of(std::string_view spelling) const;
  // Its singular as the first language says it, in which many misspellings vanish.
  std::string sound_of(std::string_view spelling) const;

  // A letter that keeps its accent, and the one that people type for it.
  struct KeptLetter {
    std::string accented;
    char plain;
  };
  std::span<const KeptLetter> kept_letters() const { return kept_; }
  // With those letters plain too.
  std::string plain(std::string_view spelling) const;

  bool begins_personal_name(std::string_view prefix) const;

 private:
  std::vector<const Language*> languages_;
  std::string kept_letters_;
  std::vector<KeptLetter> kept_;
  text::FlatMap<Word::Kind> kinds_;
  std::vector<std::string_view> sorted_names_;
};

}  // namespace cerca::words
