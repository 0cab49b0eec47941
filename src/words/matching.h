#pragma once

#include <optional>

#include "cerca/search.h"
#include "words/term_matches.h"

// Whether a provider's texts match some typed words, and how well. docs/words.md gives the rules.
namespace cerca::words {

// What each typed word was taken for. Those in neither set are fillers, or belong to intents.
struct Roles {
  WordSet all = 0;
  WordSet distinctive = 0;
  WordSet of_catalog = 0;
  WordSet of_trade = 0;  // Those of the catalog's that named the trade understood.

  WordSet meaningful() const { return distinctive | of_catalog; }
};

// What one provider's texts have of the typed words.
struct Evidence {
  Found in_name;
  Found anywhere;
  WordSet in_titles = 0;
  WordSet beginning_name = 0;
  // The name has words that are neither fillers nor the catalog's, and all of them were typed whole.
  bool has_own_words_typed = false;
};

// Match::name, Match::text or nothing.
std::optional<Match> match_of(const Evidence& evidence, const Roles& roles);

// Of a match. Higher comes first, and none is 0.
using Rank = std::uint32_t;
Rank rank_of(const Evidence& evidence, Match match, const Roles& roles, bool is_of_trade);

}  // namespace cerca::words
