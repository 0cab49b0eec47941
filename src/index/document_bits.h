#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace cerca::index {

// A provider's number within one segment of the text index.
using Document = std::uint32_t;
using Documents = std::vector<Document>;

// Of a bitmap, which has a bit for each document.
using DocumentBits = std::uint32_t;
inline constexpr Document kDocumentsPerWord = 32;

inline bool has_bit(const DocumentBits* bitmap, Document document) {
  return (bitmap[document / kDocumentsPerWord] >> document % kDocumentsPerWord & 1) != 0;
}
inline void set_bit(DocumentBits* bitmap, Document document) {
  bitmap[document / kDocumentsPerWord] |= 1U << document % kDocumentsPerWord;
}

// Appends those of `documents` whose bit is set.
void append_marked(std::span<const Document> documents, const DocumentBits* bitmap, Documents& marked);

}  // namespace cerca::index
