#include "index/postings.h"

namespace cerca::index {

void Postings::add_bitmaps(const words::Dictionary& dictionary, std::size_t document_count) {
  // So a bitmap is at most twice the size of its list.
  least_with_bitmap_ = std::max(8UZ, document_count / 64);
  for (const std::size_t letters : {1UZ, 2UZ, 3UZ, std::string_view::npos}) {
    const auto start_of = [&](words::Term term) { return dictionary.spelling(term).substr(0, letters); };
    for (words::TermRange terms; terms.first < dictionary.size(); terms.first = terms.end) {
      while (terms.end < dictionary.size() && start_of(terms.end) == start_of(terms.first)) ++terms.end;
      if (of(terms).size() < least_with_bitmap_ || bitmap_of(terms) != nullptr) continue;
      std::vector<DocumentBits>& bitmap = bitmaps_[{terms.first, terms.end}];
      bitmap.resize(document_count / kDocumentsPerWord + 1);
      for (const Document document : of(terms)) set_bit(bitmap.data(), document);
    }
  }
}

const DocumentBits* Postings::bitmap_of(words::TermRange terms) const {
  if (of(terms).size() < least_with_bitmap_) return nullptr;
  const auto found = bitmaps_.find({terms.first, terms.end});
  return found == bitmaps_.end() ? nullptr : found->second.data();
}

}  // namespace cerca::index
