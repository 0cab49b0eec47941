#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cerca/search.h"
#include "config/config.h"
#include "text/hash.h"
#include "words/spanish.h"

namespace cerca::words {

struct Reading {
  std::vector<Meaning> meanings;  // The best first; none if the words name no trade.
  bool is_complete = false;       // Every significant word is spelled as the best trade's own.
};

// Finds trades by their names and synonyms. It never changes once built.
class Lexicon {
 public:
  // Entries for the same trade are merged, and the first one's spelling is kept.
  explicit Lexicon(std::span<const config::CatalogEntry> entries);

  // With a `category`, only its trades are considered.
  Reading read(std::string_view text, std::string_view category) const;

  // Offers one phrase for each trade with a word that starts with `prefix`, best first, while `take` is true.
  void complete(std::string_view prefix, const std::function<bool(const Suggestion&)>& take) const;

 private:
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
    double weight = 0;
  };

  struct Stem {
    std::vector<Number> phrases;
    double weight = 0;  // Higher, the fewer categories use it.
  };

  // A word as the catalog has it, for finding typos.
  struct Form {
    std::string sound;
    std::uint64_t letters;
    Number stem;
  };

  // A phrase from one of its words on, folded.
  struct Tail {
    std::string text;
    Number phrase;
    bool is_whole;
  };

  struct Likeness {
    Number stem;
    Number word;
    double value;
  };

  struct Evidence;

  Number add_trade(const std::string& category, const std::string& subcategory);
  void add_phrase(const std::string& text, Number trade, bool is_name);
  void weigh();
  void find_stems(const Word& word, Number position, std::vector<Likeness>& found) const;
  std::vector<Evidence> gather(std::span<const Likeness> likenesses) const;

  std::vector<Trade> trades_;
  text::Map<Number> trade_numbers_;
  std::vector<Phrase> phrases_;
  std::vector<Stem> stems_;
  text::Map<Number> stem_numbers_;
  std::vector<Form> forms_;  // By length.
  std::vector<Tail> tails_;  // By text.
};

// One bit for each letter or digit used: a typo changes at most two.
std::uint64_t letters_of(std::string_view sound);

}  // namespace cerca::words
