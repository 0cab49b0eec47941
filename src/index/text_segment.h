#pragma once

#include <boost/container/small_vector.hpp>
#include <span>
#include <vector>

#include "index/companions.h"
#include "index/postings.h"
#include "index/provider.h"
#include "words/lexicon.h"

namespace cerca::index {

// One item of a provider's record. A record is the words of its name, each further text after a mark, and a
// last mark.
class Token {
 public:
  // An own word is one of the name's that is neither a filler nor, unless all are, the catalog's.
  static Token word(words::Term term, bool is_own) { return Token(term | (is_own ? kOwn : 0)); }
  static Token mark(TextSource source) {
    return Token(kMark | static_cast<std::uint32_t>(source.kind) << 16 | source.position);
  }
  static Token last_mark() { return mark({TextSource::Kind::name}); }

  bool is_word() const { return (bits_ & kMark) == 0; }
  bool is_last() const { return bits_ == last_mark().bits_; }
  bool is_own() const { return (bits_ & kOwn) != 0; }
  words::Term term() const { return bits_ & ~kOwn; }
  TextSource source() const {
    return {static_cast<TextSource::Kind>(bits_ >> 16 & 0xff), static_cast<std::uint16_t>(bits_)};
  }

 private:
  static constexpr std::uint32_t kMark = 1U << 31;
  static constexpr std::uint32_t kOwn = 1U << 30;
  explicit Token(std::uint32_t bits) : bits_(bits) {}

  std::uint32_t bits_;
};

struct DocumentRange {
  Document first = 0;
  Document end = 0;
};
using DocumentRanges = boost::container::small_vector<DocumentRange, 8>;

// A provider's part of the world, some 100 km across, and then its category. Documents are numbered in this
// order, so a search reads only a few ranges of each list.
using Placement = std::uint64_t;
Placement placement_of(const IndexedProvider& provider, const Vocabulary& vocabulary);

// The words of some providers. It never changes: a provider whose words do is indexed again in another.
class TextSegment {
 public:
  // Puts the providers in the order of their documents. It does not keep them.
  TextSegment(std::span<const IndexedProvider*> providers, const Vocabulary& vocabulary,
              const words::Lexicon& catalog);

  Document size() const { return static_cast<Document>(record_starts_.size()); }
  const Token* record(Document document) const { return &tokens_[record_starts_[document]]; }
  void prefetch_start_of(Document document) const { __builtin_prefetch(&record_starts_[document]); }

  // In order. They have all who are within the radius and of those categories, or of any if none is given.
  DocumentRanges documents_near(geo::Point origin, double radius_km, std::span<const Id> categories) const;

  words::Dictionary dictionary;
  Postings in_names;
  Companions companions;  // Of `in_names`.
  Postings in_other_texts;
  Postings by_rarest_own_word;
  // For each entry of that, the name's next rarest own word, or the same one if it has no other.
  std::vector<words::Term> next_own_words;

 private:
  std::vector<std::string> read_texts(std::span<const IndexedProvider* const> providers,
                                      const words::Analyzer& analyzer);
  void make_dictionary(std::vector<std::string> spellings, const words::Lexicon& catalog);
  void make_postings();
  void find_companions();
  // The same twice if it has only one, and nothing if it has none.
  std::optional<std::array<words::Term, 2>> rarest_own_words(const Token* record) const;
  void add_range(Placement first, Placement last, DocumentRanges& ranges) const;

  std::vector<Token> tokens_;
  std::vector<std::uint32_t> record_starts_;
  std::vector<std::pair<Placement, Document>> placements_;  // Each with its first document.
};

}  // namespace cerca::index
