#include "words/matching.h"

namespace cerca::words {

std::optional<Match> match_of(const Evidence& evidence, const Roles& roles) {
  const auto is_mostly_in_name = [&](WordSet words) {
    return 2 * std::popcount(evidence.in_name.at_all & words) > std::popcount(words);
  };
  if ((evidence.in_name.at_all & roles.distinctive) != 0 &&
      (is_mostly_in_name(roles.distinctive) || is_mostly_in_name(roles.all) || evidence.has_own_words_typed))
    return Match::name;
  if ((roles.distinctive & ~evidence.anywhere.at_all) == 0) return Match::text;
  return std::nullopt;
}

Rank rank_of(const Evidence& evidence, Match match, const Roles& roles, bool is_of_trade) {
  const bool is_by_name = match == Match::name;
  Found found = evidence.anywhere;
  if (is_of_trade) found |= Found::of(roles.of_trade, Likeness::same);
  // A filler tells names apart, but nearly any description has it.
  const WordSet matched = (found.at_all & roles.meaningful()) | (is_by_name ? evidence.in_name.at_all : 0);
  const WordSet first_words = word_at(0) | (roles.meaningful() & -roles.meaningful());

  Rank rank = static_cast<Rank>(std::popcount(matched));
  const auto then_by = [&](Rank values, auto value) { rank = rank * values + static_cast<Rank>(value); };
  constexpr int kMostTypos = 2 * kMaxTypedWords;
  then_by(kMostTypos + 1, kMostTypos - found.typos_in(matched));
  then_by(2, is_by_name);
  then_by(2, (matched & ~found.as_typed) == 0);
  then_by(2, is_by_name && (evidence.beginning_name & first_words) != 0);
  return rank;
}

}  // namespace cerca::words
