#pragma once

#include "search/plan.h"

namespace cerca::search {

// What the first page of a search with words decided. Later pages keep to it.
struct WordChoices {
  std::uint8_t intents = 0;  // A bit for each kind that is applied.
  bool leaves_words_out = false;

  static std::uint8_t bit_of(Intent::Kind kind) { return 1U << std::to_underlying(kind); }
};

// How many can be put before a search's own results.
inline constexpr std::size_t kMostLifted = 3;

// What a request's words mean: a trade, some intents, and words left over to seek among providers' texts.
class Interpretation {
 public:
  enum class As { search, name };  // As a name, every word is to be sought.
  enum class Answer {
    nobody,
    trade,  // The plain search.
    trade_with_matches_first,
    matches,
    matches_within_trade,  // Which the request named.
  };

  // The view and the request must outlive it.
  Interpretation(const View& view, const SearchRequest& asked, Time now, As as);
  Interpretation(const Interpretation&) = delete;

  // The intents that neither `ignore` nor a field of the request overrules.
  std::uint8_t applicable_intents() const;
  // Sets `request`, `refinements` and `understood` accordingly.
  void choose(WordChoices chosen);
  const WordChoices& choices() const { return choices_; }
  index::WordFilter word_filter() const;

  SearchRequest request;  // As if the trade and the intents had been sent as fields.
  Refinements refinements;
  Understood understood;
  Answer answer{};
  const words::TypedWords typed;
  words::Roles roles;
  words::WordSet of_intents = 0;
  std::optional<index::WordSearch> search;  // Only if there are distinctive words.
  // The trade understood is one that the catalog lacks and few offer here. Others match its words, so the
  // answer is those few and the matches.
  bool has_rare_trade = false;

 private:
  void read_trade_and_intents(Time at);
  words::Lexicon::Reading read_trade(words::Lexicon::Question question);
  bool is_rare_nearby(const Meaning& trade) const;
  bool has_nobody_to_complete(const words::Lexicon::Reading& reading) const;
  bool finds_anyone(words::WordSet distinctive) const;
  bool is_whole_name() const;
  void apply(const Intent& intent);

  const View& view_;
  const SearchRequest& asked_;
  const As as_;
  WordChoices choices_;
};

// A bit for each declared field that the request's caller must not find anyone by.
std::uint64_t hidden_fields(const View& view, const SearchRequest& request);

}  // namespace cerca::search
