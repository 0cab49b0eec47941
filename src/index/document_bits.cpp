#include "index/document_bits.h"

namespace cerca::index {

// Gathers are no quicker than this. Few are marked, so eight are tested with one branch.
void append_marked(std::span<const Document> documents, const DocumentBits* bitmap, Documents& marked) {
  constexpr std::size_t kAtOnce = 8;
  const auto append = [&](std::span<const Document> some) {
    std::array<Document, kAtOnce> kept;
    std::size_t count = 0;
    for (const Document document : some) {
      kept[count] = document;
      count += has_bit(bitmap, document);
    }
    marked.append_range(std::span(kept).first(count));
  };
  for (; documents.size() >= kAtOnce; documents = documents.subspan(kAtOnce)) {
    DocumentBits any = 0;
#pragma GCC unroll 8
    for (const Document document : documents.first<kAtOnce>())
      any |= bitmap[document / kDocumentsPerWord] >> document % kDocumentsPerWord;
    if ((any & 1) != 0) append(documents.first(kAtOnce));
  }
  append(documents);
}

}  // namespace cerca::index
