#include "index/text_segment.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <ranges>

#include "text/assert.h"
#include "text/flat_map.h"

namespace cerca::index {
namespace {

// The parts of the world are cubes, whose bounds are plain where those of cells are not.
constexpr int kCubesPerRadius = 64;
constexpr std::uint32_t kSeveral = ~0U;  // For a provider whose listings differ in cube, or in category.
static_assert(kSeveral == kNoId);

std::uint32_t cube_along(double coordinate) {
  return static_cast<std::uint32_t>((std::clamp(coordinate, -1.0, 1.0) + 1) * kCubesPerRadius);
}

std::uint32_t cube_at(std::uint32_t x, std::uint32_t y, std::uint32_t z) { return x << 16 | y << 8 | z; }

Placement placement_at(std::uint32_t cube, Id category) { return Placement{cube} << 32 | category; }

}  // namespace

Placement placement_of(const IndexedProvider& provider, const Vocabulary& vocabulary) {
  const auto shared_by_all = [&](auto value_of) {
    const std::uint32_t first = value_of(provider.listings()[0]);
    const auto differs = [&](const IndexedListing& listing) { return value_of(listing) != first; };
    return std::ranges::any_of(provider.listings().subspan(1), differs) ? kSeveral : first;
  };
  return placement_at(shared_by_all([](const IndexedListing& listing) {
                        const auto [x, y, z] = listing.point;
                        return cube_at(cube_along(x), cube_along(y), cube_along(z));
                      }),
                      shared_by_all([&](const IndexedListing& listing) {
                        return vocabulary.trades->spelling(listing.spelling).category_id;
                      }));
}

TextSegment::TextSegment(std::span<const IndexedProvider*> providers, const Vocabulary& vocabulary,
                         const words::Lexicon& catalog) {
  std::vector<std::pair<Placement, const IndexedProvider*>> placed;
  placed.reserve(providers.size());
  for (const IndexedProvider* provider : providers)
    placed.emplace_back(placement_of(*provider, vocabulary), provider);
  boost::sort::pdqsort_branchless(placed.begin(), placed.end());
  for (Document document = 0; document < placed.size(); ++document) {
    if (placements_.empty() || placements_.back().first != placed[document].first)
      placements_.emplace_back(placed[document].first, document);
  }
  std::ranges::copy(std::exchange(placed, {}) | std::views::values, providers.begin());
  make_dictionary(read_texts(providers, *catalog.analyzer()), catalog);
  make_postings();
}

// Fills in the records, with terms numbered as they are met, and returns their spellings.
std::vector<std::string> TextSegment::read_texts(std::span<const IndexedProvider* const> providers,
                                                 const words::Analyzer& analyzer) {
  text::FlatMap<words::Term> terms;
  const IndexedProvider::TextVisitor add_text = [&](TextSource source, std::string_view text) {
    if (source.kind != TextSource::Kind::name) tokens_.push_back(Token::mark(source));
    for (text::WordReader reader = analyzer.read(text); reader.next();)
      tokens_.push_back(Token::word(terms.try_emplace(reader.word(), terms.size()).first->second, false));
  };
  record_starts_.reserve(providers.size());
  for (std::size_t i = 0; i < providers.size(); ++i) {
    const auto* ahead = reinterpret_cast<const char*>(providers[std::min(i + 4, providers.size() - 1)]);
    for (const int line : {0, 64, 128, 192}) __builtin_prefetch(ahead + line);
    record_starts_.push_back(static_cast<std::uint32_t>(tokens_.size()));
    providers[i]->for_each_text(add_text);
    tokens_.push_back(Token::last_mark());
  }
  CERCA_ASSERT(tokens_.size() <= UINT32_MAX);
  tokens_.shrink_to_fit();
  std::vector<std::string> spellings(terms.size());
  for (const auto& [spelling, term] : terms) spellings[term] = spelling;
  return spellings;
}

void TextSegment::make_dictionary(std::vector<std::string> spellings, const words::Lexicon& catalog) {
  std::vector order(std::from_range, std::views::iota(0U, static_cast<words::Term>(spellings.size())));
  std::ranges::sort(order, {}, [&](words::Term term) { return std::string_view(spellings[term]); });
  std::vector<words::Word> sorted;
  sorted.reserve(order.size());
  std::vector<Token> in_name(order.size(), Token::last_mark());
  for (const words::Term met : order) {
    const words::Word& word = sorted.emplace_back(catalog.analyzer()->analyze(spellings[met]));
    in_name[met] =
        Token::word(static_cast<words::Term>(sorted.size() - 1), !word.is_filler() && !catalog.knows(word));
  }
  dictionary = words::Dictionary(sorted, catalog.analyzer());

  for (const std::uint32_t start : record_starts_) {
    Token* token = &tokens_[start];
    for (; token->is_word(); ++token) *token = in_name[token->term()];
    if (const std::span name(&tokens_[start], token); std::ranges::none_of(name, &Token::is_own)) {
      for (Token& word : name) word = Token::word(word.term(), !sorted[word.term()].is_filler());
    }
    for (; !token->is_last(); ++token) {
      if (token->is_word()) *token = Token::word(in_name[token->term()].term(), false);
    }
  }
}

std::optional<std::array<words::Term, 2>> TextSegment::rarest_own_words(const Token* record) const {
  boost::container::small_vector<std::pair<std::size_t, words::Term>, 8> own;
  for (; record->is_word(); ++record) {
    if (record->is_own())
      own.emplace_back(in_names.of({record->term(), record->term() + 1}).size(), record->term());
  }
  if (own.empty()) return std::nullopt;
  std::ranges::sort(own);
  return std::array{own[0].second, own[own.size() > 1 ? 1 : 0].second};
}

void TextSegment::make_postings() {
  const auto postings_of = [&](auto for_each_term) {
    return Postings(dictionary.size(), [&](auto visit) {
      for (Document document = 0; document < size(); ++document)
        for_each_term(record(document), [&](words::Term term) { visit(term, document); });
    });
  };
  in_names = postings_of([](const Token* token, auto visit) {
    for (; token->is_word(); ++token) visit(token->term());
  });
  in_other_texts = postings_of([](const Token* token, auto visit) {
    while (token->is_word()) ++token;
    for (; !token->is_last(); ++token) {
      if (token->is_word()) visit(token->term());
    }
  });
  by_rarest_own_word = postings_of([&](const Token* token, auto visit) {
    if (const auto rarest = rarest_own_words(token)) visit((*rarest)[0]);
  });
  for (const Document document : by_rarest_own_word.all())
    next_own_words.push_back(rarest_own_words(record(document)).value()[1]);
  in_names.add_bitmaps(dictionary, size());
  in_other_texts.add_bitmaps(dictionary, size());
  find_companions();
}

void TextSegment::find_companions() {
  companions = Companions(dictionary.size(), in_names.all().size());
  std::vector<std::size_t> next_entry(dictionary.size());
  for (words::Term term = 0; term < dictionary.size(); ++term)
    next_entry[term] = in_names.entry_of(in_names.of({term, term + 1}).data());
  std::vector<words::Term> terms;
  for (Document document = 0; document < size(); ++document) {
    terms.clear();
    for (const Token* token = record(document); token->is_word(); ++token) {
      if (!std::ranges::contains(terms, token->term())) terms.push_back(token->term());
    }
    for (words::Term& term : terms) {
      std::swap(term, terms[0]);
      companions.set(next_entry[terms[0]]++, terms[0], std::span(terms).subspan(1));
    }
  }
}

// Both ends are included.
void TextSegment::add_range(Placement first, Placement last, DocumentRanges& ranges) const {
  const auto document_at = [&](auto placement) {
    return placement == placements_.end() ? size() : placement->second;
  };
  const auto key = &std::pair<Placement, Document>::first;
  const DocumentRange range{document_at(std::ranges::lower_bound(placements_, first, {}, key)),
                            document_at(std::ranges::upper_bound(placements_, last, {}, key))};
  if (range.first == range.end) return;
  if (!ranges.empty() && ranges.back().end == range.first) {
    ranges.back().end = range.end;
  } else {
    ranges.push_back(range);
  }
}

DocumentRanges TextSegment::documents_near(geo::Point origin, double radius_km,
                                           std::span<const Id> categories) const {
  CERCA_ASSERT(std::ranges::is_sorted(categories));
  // An arc is no shorter than its chord, and the margin is far above any rounding.
  const double reach = radius_km / geo::kEarthRadiusKm + 1e-9;
  if (reach * kCubesPerRadius > 2) return {{0, size()}};
  DocumentRanges ranges;
  const auto add_cube = [&](std::uint32_t cube) {
    for (const Id category : categories)
      add_range(placement_at(cube, category), placement_at(cube, category), ranges);
    add_range(placement_at(cube, categories.empty() ? 0 : kSeveral), placement_at(cube, kSeveral), ranges);
  };
  const auto cubes_along = [&](double coordinate) {
    return std::views::iota(cube_along(coordinate - reach), cube_along(coordinate + reach) + 1);
  };
  for (const auto [x, y, z] :
       std::views::cartesian_product(cubes_along(origin.x), cubes_along(origin.y), cubes_along(origin.z)))
    add_cube(cube_at(x, y, z));
  add_cube(kSeveral);
  return ranges;
}

}  // namespace cerca::index
