#include "index/word_candidates.h"

#include <algorithm>

#include "threads/work_limit.h"

namespace cerca::index {
namespace {

using words::WordSet;

// Judging a document costs about as much as reading this many entries of a list.
constexpr std::size_t kEntriesPerDocument = 64;

// Room for more takes the allocator much longer.
constexpr std::size_t kUsualDocuments = 256;

// A bit for each document. Whoever sets some clears them again, and spends no work in between.
DocumentBits* scratch_bitmap(Document size) {
  thread_local std::vector<DocumentBits> bitmap;
  bitmap.resize(std::max<std::size_t>(bitmap.size(), size / kDocumentsPerWord + 1));
  return bitmap.data();
}

void mark(std::span<const Document> documents, DocumentBits* bitmap) {
  for (const Document document : documents) set_bit(bitmap, document);
}

void clear(std::span<const Document> documents, DocumentBits* bitmap) {
  for (const Document document : documents) bitmap[document / kDocumentsPerWord] = 0;
}

}  // namespace

WordCandidates::WordCandidates(const Query& query, const WordSearch::Part& part,
                               std::span<const Id> sorted_categories)
    : filter_(*query.words),
      roles_(filter_.search->roles()),
      segment_(*part.segment),
      matches_(part.matches),
      scope_(segment_.documents_near(query.origin, query.formula.radius_km, sorted_categories)) {
  for (const auto [first, end] : scope_) in_scope_ += end - first;
}

void WordCandidates::add_lists(const Postings& postings, WordSet words, Lists& lists) const {
  const auto add_list = [&](words::TermRange terms) {
    const std::span<const Document> documents = postings.of(terms);
    if (documents.empty()) return;
    __builtin_prefetch(documents.data());
    lists.lists.push_back({documents, terms, postings.bitmap_of(terms)});
    lists.size += documents.size();
  };
  const bool includes_begun = (words & filter_.search->unfinished()) != 0;
  const auto add_term = [&](words::Term term) {
    if (!includes_begun || !matches_.is_begun(term)) add_list({term, term + 1});
  };
  for (const auto& [term, found] : matches_.wholes()) {
    if ((found.at_all & words) != 0) add_term(term);
  }
  for (const auto& [first, second, word] : matches_.pairs()) {
    const bool is_first_rarer =
        postings.of({first, first + 1}).size() < postings.of({second, second + 1}).size();
    if ((word & words) != 0) add_term(is_first_rarer ? first : second);
  }
  if (includes_begun) std::ranges::for_each(matches_.begun(), add_list);
}

WordCandidates::Lists WordCandidates::lists_of(WordSet words, Match match) const {
  Lists lists;
  threads::spend(1 + matches_.wholes().size() / 8);
  add_lists(segment_.in_names, words, lists);
  if (match == Match::text) add_lists(segment_.in_other_texts, words, lists);
  return lists;
}

inline void WordCandidates::for_each_in_scope(const List& list, auto&& visit) const {
  if (in_scope_ == segment_.size()) return visit(list.documents);
  if (!list.is_sorted()) {
    for (const Document& document : list.documents) {
      const auto range = std::ranges::upper_bound(scope_, document, {}, &DocumentRange::end);
      if (range != scope_.end() && document >= range->first) visit(std::span(&document, 1));
    }
    return;
  }
  auto next = list.documents.begin();
  for (const auto [first, end] : scope_) {
    const auto from = std::lower_bound(next, list.documents.end(), first);
    next = std::lower_bound(from, list.documents.end(), end);
    visit(std::span(from, next));
  }
}

std::size_t WordCandidates::entries_to_read(const List& list) const {
  const double share = list.is_sorted() ? in_scope_ / segment_.size() : 1;
  return 8 + static_cast<std::size_t>(share * static_cast<double>(list.documents.size()));
}

void WordCandidates::append(const Lists& lists, Documents& documents) const {
  std::size_t entries = 0;
  for (const List& list : lists.lists) entries += entries_to_read(list);
  threads::spend(entries / 32);
  documents.reserve(documents.size() + entries);
  for (const List& list : lists.lists)
    for_each_in_scope(list, [&](std::span<const Document> some) { documents.append_range(some); });
}

// Leaves out most of those whose names have none of `other`'s terms.
void WordCandidates::append_names_with(const Lists& lists, const Lists& other, Documents& documents) const {
  boost::container::small_vector<words::TermRange, Companions::kMostRanges> sought;
  for (const List& list : other.lists) sought.push_back(list.terms);
  documents.reserve(kUsualDocuments);
  for (const List& list : lists.lists) {
    const auto overlaps = [&](words::TermRange terms) {
      return terms.first < list.terms.end && list.terms.first < terms.end;
    };
    if (sought.size() > Companions::kMostRanges || std::ranges::any_of(sought, overlaps)) {
      append({{list}}, documents);
      continue;
    }
    threads::spend(entries_to_read(list) / 64);
    for_each_in_scope(list, [&](std::span<const Document> some) {
      segment_.companions.append_with({sought.data(), sought.size()}, segment_.in_names.entry_of(some.data()),
                                      some, documents);
    });
  }
}

// Those whose names' own words may all have been typed.
void WordCandidates::append_by_own_words(Documents& documents) const {
  const Postings& postings = segment_.by_rarest_own_word;
  const auto append_those_of = [&](words::Term term) {
    const List list{postings.of({term, term + 1}), {term, term + 1}, nullptr};
    threads::spend(entries_to_read(list) / 16);
    for_each_in_scope(list, [&](std::span<const Document> some) {
      for (const Document& document : some) {
        if (matches_.may_match(segment_.next_own_words[postings.entry_of(&document)]))
          documents.push_back(document);
      }
    });
  };
  for (const words::TermMatches::Whole& whole : matches_.wholes()) append_those_of(whole.term);
  for (const words::TermMatches::Pair& pair : matches_.pairs())
    std::ranges::for_each(std::array{pair.first, pair.second}, append_those_of);
}

Documents WordCandidates::without_repeats(Documents documents) const {
  threads::spend(documents.size() / 16);
  DocumentBits* const seen = scratch_bitmap(segment_.size());
  auto kept = documents.begin();
  for (const Document document : documents) {
    if (!has_bit(seen, document)) *kept++ = document;
    set_bit(seen, document);
  }
  documents.erase(kept, documents.end());
  clear(documents, seen);
  return documents;
}

// It keeps them all if judging them would be quicker than reading the lists.
Documents WordCandidates::those_in(const Lists& lists, Documents documents) const {
  std::size_t entries = 0;
  for (const List& list : lists.lists) entries += list.bitmap == nullptr ? entries_to_read(list) : 0;
  if (documents.empty() || entries > kEntriesPerDocument * documents.size()) return documents;
  threads::spend((entries + documents.size() * std::min(4UZ, lists.lists.size())) / 48);
  Documents found;
  found.reserve(std::min(documents.size(), kUsualDocuments));
  const auto for_each_unmapped = [&](auto visit) {
    for (const List& list : lists.lists) {
      if (list.bitmap != nullptr) continue;
      list.is_sorted() ? for_each_in_scope(list, visit) : visit(list.documents);
    }
  };
  for (const List& list : lists.lists) {
    if (list.bitmap != nullptr) append_marked(documents, list.bitmap, found);
  }
  // The shorter side is marked, and the longer is looked up in it.
  DocumentBits* const marks = scratch_bitmap(segment_.size());
  if (entries > documents.size()) {
    mark(documents, marks);
    for_each_unmapped([&](std::span<const Document> some) { append_marked(some, marks, found); });
    clear(documents, marks);
  } else if (entries > 0) {
    for_each_unmapped([&](std::span<const Document> some) { mark(some, marks); });
    append_marked(documents, marks, found);
    for_each_unmapped([&](std::span<const Document> some) { clear(some, marks); });
  }
  return found;
}

// Whoever lacks at most n of the words has one of any n + 1, so the rarest n + 1 give the candidates.
Documents WordCandidates::with_at_least(int count, WordSet words, Match match) const {
  boost::container::small_vector<Lists, 4> by_word;
  for (; words != 0; words &= words - 1) {
    if (Lists lists = lists_of(words & -words, match); lists.size > 0) by_word.push_back(std::move(lists));
  }
  if (std::ssize(by_word) < count) return {};
  boost::container::small_vector<const Lists*, 4> rarest_first;
  for (const Lists& lists : by_word) rarest_first.push_back(&lists);
  std::ranges::sort(rarest_first, {}, &Lists::size);

  // For each n, those who lack at most n of the words so far.
  std::vector<Documents> lacking(by_word.size() - static_cast<std::size_t>(count) + 1);
  const bool has_companions = match == Match::name && lacking.size() == 1 && by_word.size() > 1;
  for (std::size_t i = 0; i < by_word.size(); ++i) {
    // Only those that can still reach the last are kept up.
    const std::size_t fewest = lacking.size() - std::min(lacking.size(), by_word.size() - i);
    for (std::size_t n = std::min(i, lacking.size() - 1) + 1; n-- > fewest;) {
      if (n != i) {
        lacking[n] = those_in(*rarest_first[i], std::move(lacking[n]));
      } else if (has_companions) {
        append_names_with(*rarest_first[0], *rarest_first[1], lacking[n]);
      } else {
        append(*rarest_first[i], lacking[n]);
      }
      if (n > 0) lacking[n].append_range(lacking[n - 1]);
      if (by_word.size() > 2) lacking[n] = without_repeats(std::move(lacking[n]));
    }
  }
  return filter_.needs_trade_in_name
             ? those_in(lists_of(roles_.of_trade, Match::name), std::move(lacking.back()))
             : std::move(lacking.back());
}

Documents WordCandidates::by_name() const {
  const int distinctive = std::popcount(roles_.distinctive);
  if (filter_.needs_whole_name || distinctive == 1)
    return without_repeats(with_at_least(distinctive, roles_.distinctive, Match::name));
  Documents documents = with_at_least(distinctive / 2 + 1, roles_.distinctive, Match::name);
  append_by_own_words(documents);
  // With enough other words, half of the distinctive ones will do.
  if (const int most = std::popcount(roles_.all) / 2 + 1;
      most <= std::popcount(roles_.all & ~roles_.distinctive) + distinctive / 2)
    documents.append_range(with_at_least(most, roles_.all, Match::name));
  return without_repeats(std::move(documents));
}

Documents WordCandidates::by_text() const {
  if (filter_.needs_whole_name) return {};
  return without_repeats(with_at_least(std::popcount(roles_.distinctive), roles_.distinctive, Match::text));
}

double WordCandidates::expected_matches(Match match) const {
  double expected = in_scope_;
  const auto narrow_by = [&](WordSet words, Match where) {
    expected *= std::min(1.0, static_cast<double>(lists_of(words, where).size) / segment_.size());
  };
  for (WordSet words = roles_.distinctive; words != 0; words &= words - 1) narrow_by(words & -words, match);
  if (filter_.needs_trade_in_name) narrow_by(roles_.of_trade, Match::name);
  return expected;
}

}  // namespace cerca::index
