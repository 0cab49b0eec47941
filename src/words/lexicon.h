#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cerca/search.h"
#include "words/typed_words.h"

namespace cerca::words {

inline constexpr std::size_t kMaxPhraseWords = 16;

// Finds trades by their names and synonyms. It never changes once built.
class Lexicon {
 public:
  // Entries for the same trade are merged, and the first one's spelling is kept.
  Lexicon(std::span<const config::CatalogEntry> entries, std::shared_ptr<const Analyzer> analyzer);

  const std::shared_ptr<const Analyzer>& analyzer() const { return analyzer_; }
  bool is_empty() const { return phrases_.empty(); }
  bool has_trade(std::string_view category, std::string_view subcategory) const;
  // Whether any phrase has this word, in any of its forms.
  bool knows(const Word& word) const;

  struct Question {
    WordSet words = 0;          // The others are not looked at.
    WordSet of_intents = 0;     // These count only where they complete a phrase, as fillers do.
    std::string_view category;  // If it is not empty, only its trades are considered.
    bool is_wary = false;       // Only a whole phrase counts, and none as a leading one.
  };
  struct Reading {
    std::vector<Meaning> meanings;  // The best first; none if the words name no trade.
    WordSet taken = 0;              // Those that point to the best one's category.
    WordSet known = 0;              // Those, and the others that name a trade or are common in the catalog.
  };
  Reading read(const TypedWords& typed, const Question& question) const;

  // Offers one phrase for each trade with a word that starts with `prefix`, best first, while `take` is true.
  void complete(std::string_view prefix, const std::function<bool(const Suggestion&)>& take) const;

 private:
  friend class PhraseReader;
  using Number = std::uint32_t;

  struct Trade {
    std::string category;
    std::string subcategory;
    Number whole_category;  // The trade that has this category and no subcategory.
  };

  struct Phrase {
    std::string text;
    Number trade;
    bool is_name;
    std::size_t language = 0;     // Among those in use, from 1. With 0, it is in any of them.
    bool is_leading = false;      // A category's name, or one of its first synonyms.
    std::uint8_t word_count = 0;  // Without its stop words.
    double weight = 0;
  };

  // Where a word stands in a phrase.
  struct Use {
    Number phrase;
    std::uint8_t position;
  };

  struct Entry {
    std::vector<Use> uses;
    double weight = 0;  // Higher, the fewer categories use its stem.
  };

  // A phrase from one of its words on, folded.
  struct Tail {
    std::string text;
    Number phrase;
    bool is_whole;
  };

  static std::string key_of(std::string_view category, std::string_view subcategory);
  Number add_trade(const std::string& category, const std::string& subcategory);
  void add_phrases(std::span<const config::CatalogEntry> entries);
  std::vector<Word> index_words();
  void index_sounds();
  void weigh(std::span<const Word> words);

  std::shared_ptr<const Analyzer> analyzer_;
  std::vector<Trade> trades_;
  text::Map<Number> trade_numbers_;
  std::vector<Phrase> phrases_;
  text::Map<Number> phrases_by_words_;  // Each word is followed by a space.
  Dictionary words_;
  std::vector<Entry> entries_;  // By term.
  Dictionary sounds_;
  std::vector<std::vector<Term>> words_by_sound_;
  std::vector<Tail> tails_;  // By text.
};

}  // namespace cerca::words
