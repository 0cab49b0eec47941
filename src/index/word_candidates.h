#pragma once

#include "index/query.h"

namespace cerca::index {

// Finds, from the lists of one segment, the few documents that a query's words may match.
class WordCandidates {
 public:
  WordCandidates(const Query& query, const WordSearch::Part& part, std::span<const Id> sorted_categories);

  // Each has no repeats, and includes all that match in that way.
  Documents by_name() const;
  Documents by_text() const;

  // How many documents are of the place and trade sought.
  double in_scope() const { return in_scope_; }
  // Roughly how many of those have every distinctive word: in their name, or anywhere.
  double expected_matches(Match match) const;

 private:
  struct List {
    std::span<const Document> documents;
    words::TermRange terms;
    const DocumentBits* bitmap;

    bool is_sorted() const { return terms.end - terms.first == 1; }
  };
  // The documents that may have one typed word.
  struct Lists {
    boost::container::small_vector<List, 16> lists;
    std::size_t size = 0;
  };

  void add_lists(const Postings& postings, words::WordSet words, Lists& lists) const;
  Lists lists_of(words::WordSet words, Match match) const;
  void for_each_in_scope(const List& list, auto&& visit) const;
  std::size_t entries_to_read(const List& list) const;
  void append(const Lists& lists, Documents& documents) const;
  void append_names_with(const Lists& lists, const Lists& other, Documents& documents) const;
  void append_by_own_words(Documents& documents) const;
  Documents without_repeats(Documents documents) const;
  // These two may have repeats, and some that do not belong.
  Documents those_in(const Lists& lists, Documents documents) const;
  Documents with_at_least(int count, words::WordSet words, Match match) const;

  const WordFilter& filter_;
  const words::Roles& roles_;
  const TextSegment& segment_;
  const words::TermMatches& matches_;
  DocumentRanges scope_;
  double in_scope_ = 0;
};

}  // namespace cerca::index
