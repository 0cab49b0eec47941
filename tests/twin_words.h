#pragma once

#include "search/interpretation.h"
#include "twin.h"

// The rules for typed words by brute force. It takes from the engine only what each typed word was taken for,
// and the sounds and stems of single words, which have tests of their own.
namespace cerca::test {

struct WordsAnswer {
  std::vector<Ranked> ranked;
  std::vector<std::optional<Match>> matches;  // For each of those, if the words found it.
  double radius_km = 0;
  bool left_words_out = false;
};

// Texts must be folded words with spaces between. The fields `bio` and `notes` are text, and only the first
// is public.
WordsAnswer answer_by_words(const Providers& providers, const config::Config& config,
                            const search::Interpretation& interpretation);

// Words that are often one another's prefixes, misspellings, forms and halves.
class RandomWords {
 public:
  explicit RandomWords(std::uint64_t seed);

  static std::string config_patch();
  void add_texts(Provider& provider);
  std::string typed(const Providers& providers);

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  std::string letter();
  std::string word();
  std::string text(std::size_t most_words);
  std::string mistyped(const std::string& word);

  std::mt19937_64 random_;
  std::vector<std::string> words_;
};

}  // namespace cerca::test
