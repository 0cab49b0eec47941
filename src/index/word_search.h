#pragma once

#include <optional>
#include <ranges>

#include "index/index.h"
#include "words/matching.h"

namespace cerca::index {

// Some typed words, looked up in one index, which must outlive it.
class WordSearch {
 public:
  // `hidden_fields` has a bit for each declared field that must not be matched.
  WordSearch(const TextIndex& text, const words::TypedWords& typed, words::Roles roles,
             std::uint64_t hidden_fields);

  struct Part {
    const TextSegment* segment;
    const SharedArray<Sketch>* sketches;
    words::TermMatches matches;
  };

  const words::Roles& roles() const { return roles_; }
  words::WordSet unfinished() const { return unfinished_; }
  std::span<const Part> parts() const { return {parts_.data(), parts_.size()}; }

  // The most that any provider could have.
  const words::Evidence& best_evidence() const { return best_; }
  bool may_find_whole_name() const { return (roles_.distinctive & ~best_.in_name.at_all) == 0; }

  words::Evidence evidence_of(DocumentAddress address) const;
  words::Evidence evidence_of(const IndexedProvider& provider) const {
    return provider.listings().size() > kFewListings ? study_of(provider).evidence
                                                     : evidence_of(text_.addresses[provider.text_slot()]);
  }
  // For each listing, how many of the distinctive words that the name lacks are in its title.
  using TitleCounts = boost::container::small_vector<std::uint8_t, 16>;
  TitleCounts words_in_titles(const IndexedProvider& provider) const {
    return provider.listings().size() > kFewListings ? study_of(provider).titles : count_titles(provider);
  }
  // Each step from a provider to its record waits for memory, so this takes it for all of them at once.
  void prefetch(const auto& providers) const {
    const auto address_of = [&](const IndexedProvider* provider) -> auto& {
      return text_.addresses[provider->text_slot()];
    };
    for (const IndexedProvider* provider : providers) __builtin_prefetch(&address_of(provider));
    prefetch_records(providers | std::views::transform(address_of));
  }
  void prefetch_records(const auto& addresses) const {
    for (const DocumentAddress at : addresses) parts_[at.part].segment->prefetch_start_of(at.document);
    for (const DocumentAddress at : addresses) {
      __builtin_prefetch(parts_[at.part].segment->record(at.document));
      __builtin_prefetch(parts_[at.part].segment->record(at.document) + 15);
    }
  }

  // A stored word that matches.
  struct Occurrence {
    TextSource source;
    std::size_t position;  // Among the words of its text.
    words::Found found;
    bool is_only_begun;
  };
  // In the order of the provider's texts.
  using Occurrences = boost::container::small_vector<Occurrence, 8>;
  Occurrences occurrences_in(const IndexedProvider& provider) const;

 private:
  // Each listing is judged apart, so the texts of a provider that has many are read only once.
  static constexpr std::size_t kFewListings = 4;
  struct Study {
    words::Evidence evidence;
    TitleCounts titles;
  };
  const Study& study_of(const IndexedProvider& provider) const;
  TitleCounts count_titles(const IndexedProvider& provider) const;

  void add_best_evidence(const Part& part);
  void for_each_match(DocumentAddress address, auto&& visit) const;

  const TextIndex& text_;
  words::Roles roles_;
  words::WordSet unfinished_;
  std::uint64_t hidden_fields_;
  boost::container::small_vector<Part, 2> parts_;
  words::Evidence best_;
  mutable boost::unordered_flat_map<const IndexedProvider*, Study> studies_;
};

// Confines a query to the providers that typed words match.
struct WordFilter {
  const WordSearch* search = nullptr;
  bool ranks = false;                // Better matches come first, whatever their score.
  bool needs_whole_name = false;     // The name must have every distinctive word,
  bool needs_trade_in_name = false;  // or one that was taken for the trade.
  bool skips_gated = false;
  // Of a provider's listings, only those whose titles match most are candidates.
  bool prefers_titles = true;
  Id category = kNoId;  // That of the trade understood.

  // Nothing if it is kept out.
  std::optional<Match> match_of(const words::Evidence& evidence) const;
};

}  // namespace cerca::index
