#include "search/highlights.h"

#include <algorithm>

#include "threads/work_limit.h"

namespace cerca::search {
namespace {

using index::TextSource;
using Occurrence = index::WordSearch::Occurrence;
using Occurrences = index::WordSearch::Occurrences;

std::string field_of(const View& view, TextSource source) {
  constexpr std::string_view kNames[] = {"name", "description", "title"};
  if (source.kind != TextSource::Kind::field) return std::string(kNames[std::to_underlying(source.kind)]);
  return "attributes." + std::string(view.index.vocabulary.fields->declared()[source.position].name);
}

// The end of the shortest start of a word that has as many letters as `prefix`.
std::size_t end_of_prefix(std::string_view written, std::string_view prefix,
                          const words::Analyzer& analyzer) {
  if (text::is_ascii(written) && !written.contains('\'')) return std::min(written.size(), prefix.size());
  std::size_t end = 0;
  for (std::size_t letters = 0; end < written.size() && letters < text::utf16_length(prefix);) {
    for (++end; end < written.size() && (written[end] & 0xc0) == 0x80;) ++end;
    text::WordReader reader = analyzer.read(written.substr(0, end));
    letters = reader.next() ? text::utf16_length(reader.word()) : 0;
  }
  return end;
}

// Calls `visit(source, text, spans)` for each text that has one of the occurrences.
void for_each_marked_text(const View& view, const Interpretation& words,
                          const index::IndexedProvider& provider, const Occurrences& occurrences,
                          const auto& visit) {
  const words::Analyzer& analyzer = view.index.text.phrasebook->analyzer();
  const auto mark = [&](TextSource source, std::string_view text) {
    const auto is_here = [&](const Occurrence& each) { return each.source == source; };
    auto next = std::ranges::find_if(occurrences, is_here);
    if (next == occurrences.end()) return;
    threads::spend(4 + text.size() / 16);
    std::vector<Highlight::Span> spans;
    spans.reserve(4);
    text::WordReader reader = analyzer.read(text);
    for (std::size_t position = 0; next != occurrences.end() && is_here(*next) && reader.next(); ++position) {
      std::optional<bool> is_only_begun;
      for (; next != occurrences.end() && is_here(*next) && next->position == position; ++next)
        is_only_begun = is_only_begun.value_or(true) && next->is_only_begun;
      if (!is_only_begun) continue;
      const std::string_view written = text.substr(reader.begin(), reader.end() - reader.begin());
      spans.push_back(
          {reader.begin(),
           reader.begin() + (*is_only_begun ? end_of_prefix(written, words.typed.words.back().plain, analyzer)
                                            : written.size())});
    }
    visit(source, text, std::move(spans));
  };
  provider.for_each_text(std::cref(mark));
}

WordDiagnosis::Role role_of(const Interpretation& words, std::size_t position) {
  using enum WordDiagnosis::Role;
  return words::has(words.roles.distinctive, position)  ? distinctive
         : words::has(words.roles.of_catalog, position) ? trade
         : words::has(words.of_intents, position)       ? intent
                                                        : filler;
}

}  // namespace

std::vector<Highlight> highlights_of(const View& view, const Interpretation& words, const index::Hit& hit) {
  Occurrences occurrences = words.search->occurrences_in(*hit.provider);
  words::WordSet elsewhere = words.roles.meaningful();
  erase_if(occurrences, [&](const Occurrence& each) {
    if (each.source.kind == TextSource::Kind::name) elsewhere &= ~each.found.at_all;
    const bool is_of_other_listing = each.source.kind == TextSource::Kind::title &&
                                     &hit.provider->listings()[each.source.position] != hit.listing;
    return each.source.kind != TextSource::Kind::name &&
           (is_of_other_listing || (each.found.at_all & elsewhere) == 0);
  });
  std::vector<Highlight> highlights;
  for_each_marked_text(view, words, *hit.provider, occurrences,
                       [&](TextSource source, std::string_view text, std::vector<Highlight::Span> spans) {
                         highlights.push_back({field_of(view, source), std::string(text), std::move(spans)});
                       });
  return highlights;
}

std::vector<WordDiagnosis> diagnose_words(const View& view, const Interpretation& words,
                                          const index::IndexedProvider& provider) {
  const Occurrences all =
      index::WordSearch(view.index.text, words.typed, words.roles, hidden_fields(view, words.request))
          .occurrences_in(provider);
  std::vector<WordDiagnosis> diagnoses;
  for (std::size_t position = 0; position < words.typed.size(); ++position) {
    const words::WordSet word = words::word_at(position);
    WordDiagnosis& diagnosis = diagnoses.emplace_back(words.typed.written(word), role_of(words, position));
    Occurrences own = all;
    erase_if(own, [&](const Occurrence& each) { return (each.found.at_all & word) == 0; });
    if (own.empty()) continue;
    const Occurrence best =
        std::ranges::min(own, {}, [&](const Occurrence& each) { return each.found.typos_in(word); });
    // The next word may be the other half of it.
    erase_if(own, [&](const Occurrence& each) {
      return each.source != best.source || each.position - best.position > 1;
    });
    diagnosis.typos = best.found.typos_in(word);
    for_each_marked_text(
        view, words, provider, own, [&](TextSource source, std::string_view text, const auto& spans) {
          diagnosis.field = field_of(view, source);
          diagnosis.matched = text.substr(spans.front().begin, spans.back().end - spans.front().begin);
        });
  }
  return diagnoses;
}

}  // namespace cerca::search
