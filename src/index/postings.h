#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "index/document_bits.h"
#include "words/dictionary.h"

namespace cerca::index {

// For each term, the documents that have it, in order.
class Postings {
 public:
  Postings() = default;
  // `for_each(visit)` must call `visit(term, document)` in order of document. It is called twice.
  Postings(std::size_t term_count, auto&& for_each) : starts_(term_count + 2) {
    const auto for_each_once = [&](auto visit) {
      std::vector<Document> last(term_count, ~Document{0});
      for_each([&](words::Term term, Document document) {
        if (std::exchange(last[term], document) != document) visit(term, document);
      });
    };
    for_each_once([&](words::Term term, Document) { ++starts_[term + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    documents_.resize(starts_.back());
    for_each_once([&](words::Term term, Document document) { documents_[starts_[term + 1]++] = document; });
  }

  // Those of each term in turn.
  std::span<const Document> all() const { return documents_; }
  std::span<const Document> of(words::TermRange terms) const {
    return std::span(documents_).subspan(starts_[terms.first], starts_[terms.end] - starts_[terms.first]);
  }

  std::size_t entry_of(const Document* listed) const {
    return static_cast<std::size_t>(listed - documents_.data());
  }

  // Gives a bitmap to each term, and each prefix of up to three letters, that many documents have.
  void add_bitmaps(const words::Dictionary& dictionary, std::size_t document_count);
  // Null if it has none.
  const DocumentBits* bitmap_of(words::TermRange terms) const;

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Document> documents_;
  std::size_t least_with_bitmap_ = SIZE_MAX;
  boost::unordered_flat_map<std::pair<words::Term, words::Term>, std::vector<DocumentBits>> bitmaps_;
};

}  // namespace cerca::index
