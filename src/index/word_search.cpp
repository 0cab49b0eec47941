#include "index/word_search.h"

#include <algorithm>

#include "threads/work_limit.h"

namespace cerca::index {

using words::Found;
using words::Likeness;
using Kind = TextSource::Kind;

WordSearch::WordSearch(const TextIndex& text, const words::TypedWords& typed, words::Roles roles,
                       std::uint64_t hidden_fields)
    : text_(text), roles_(roles), unfinished_(typed.unfinished), hidden_fields_(hidden_fields) {
  parts_.reserve(text.parts->size());
  for (const TextPart& part : *text.parts)
    parts_.push_back({part.segment.get(),
                      &part.sketches,
                      {part.segment->dictionary, typed, ~roles.meaningful(), unfinished_}});
  for (const Part& part : parts_) add_best_evidence(part);
}

void WordSearch::add_best_evidence(const Part& part) {
  const auto add = [&](words::TermRange terms, const Found& found) {
    best_.anywhere |= found;
    if (!part.segment->in_names.of(terms).empty()) best_.in_name |= found;
  };
  for (const auto& [term, found] : part.matches.wholes()) add({term, term + 1}, found);
  for (const auto& [first, second, word] : part.matches.pairs())
    add({first, first + 1}, Found::of(word, Likeness::same));
  for (const words::TermRange terms : part.matches.begun())
    add(terms, Found::of(unfinished_, Likeness::same));
  best_.beginning_name = best_.in_name.at_all;
}

// Calls `visit(source, first word of the text, word, found, is_only_begun)`, perhaps several times for a
// word.
inline void WordSearch::for_each_match(DocumentAddress address, auto&& visit) const {
  const words::TermMatches& matches = parts_[address.part].matches;
  const Token* const record = parts_[address.part].segment->record(address.document);
  const bool has_prefix = !matches.begun().empty();
  TextSource source;
  const Token* token = record;
  for (;; source = (token++)->source()) {
    const Token* const first = token;
    const bool is_hidden = source.kind == Kind::field && (hidden_fields_ >> source.position & 1) != 0;
    for (; token->is_word(); ++token) {
      const words::Term term = token->term();
      if (is_hidden) continue;
      if (matches.may_match(term)) {
        if (const words::WordSet word = token == first ? 0 : matches.as_pair(token[-1].term(), term);
            word != 0) {
          for (const Token* half : {token - 1, token})
            visit(source, first, half, Found::of(word, Likeness::same), false);
        }
        if (const Found found = matches.as_whole(term); found.at_all != 0)
          visit(source, first, token, found, false);
      }
      if (has_prefix && matches.is_begun(term))
        visit(source, first, token, Found::of(unfinished_, Likeness::same), true);
    }
    if (token->is_last()) break;
  }
  threads::spend(1 + static_cast<std::size_t>(token - record) / 16);
}

words::Evidence WordSearch::evidence_of(DocumentAddress address) const {
  words::Evidence evidence;
  boost::container::small_vector<const Token*, 8> counted;  // The own words that were typed whole.
  for_each_match(address, [&](TextSource source, const Token* first, const Token* word, const Found& found,
                              bool is_only_begun) {
    evidence.anywhere |= found;
    if (source.kind == Kind::title) evidence.in_titles |= found.at_all;
    if (source.kind != Kind::name) return;
    evidence.in_name |= found;
    if (word == first) evidence.beginning_name |= found.at_all;
    if (word->is_own() && !is_only_begun && !std::ranges::contains(counted, word)) counted.push_back(word);
  });
  int own_words = 0;
  for (const Token* token = parts_[address.part].segment->record(address.document); token->is_word(); ++token)
    own_words += token->is_own() ? 1 : 0;
  evidence.has_own_words_typed = own_words > 0 && std::ssize(counted) == own_words;
  return evidence;
}

WordSearch::Occurrences WordSearch::occurrences_in(const IndexedProvider& provider) const {
  Occurrences occurrences;
  for_each_match(
      text_.addresses[provider.text_slot()],
      [&](TextSource source, const Token* first, const Token* word, const Found& found, bool is_only_begun) {
        occurrences.push_back({source, static_cast<std::size_t>(word - first), found, is_only_begun});
      });
  return occurrences;
}

WordSearch::TitleCounts WordSearch::count_titles(const IndexedProvider& provider) const {
  words::WordSet sought = roles_.distinctive;
  boost::container::small_vector<words::WordSet, 16> in_title(provider.listings().size());
  for_each_match(text_.addresses[provider.text_slot()],
                 [&](TextSource source, const Token*, const Token*, const Found& found, bool) {
                   if (source.kind == Kind::name) sought &= ~found.at_all;
                   if (source.kind == Kind::title) in_title[source.position] |= found.at_all;
                 });
  TitleCounts counts;
  for (const words::WordSet words : in_title)
    counts.push_back(static_cast<std::uint8_t>(std::popcount(words & sought)));
  return counts;
}

const WordSearch::Study& WordSearch::study_of(const IndexedProvider& provider) const {
  if (const auto known = studies_.find(&provider); known != studies_.end()) return known->second;
  const words::Evidence evidence = evidence_of(text_.addresses[provider.text_slot()]);
  return studies_[&provider] = {evidence, evidence.in_titles != 0 ? count_titles(provider) : TitleCounts()};
}

std::optional<Match> WordFilter::match_of(const words::Evidence& evidence) const {
  const words::Roles& roles = search->roles();
  if (needs_whole_name && (roles.distinctive & ~evidence.in_name.at_all) != 0) return std::nullopt;
  if (needs_trade_in_name && (roles.of_trade & evidence.in_name.at_all) == 0) return std::nullopt;
  return words::match_of(evidence, roles);
}

}  // namespace cerca::index
