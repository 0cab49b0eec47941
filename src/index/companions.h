#pragma once

#include "index/postings.h"

namespace cerca::index {

// For each entry in the lists of names, roughly which other words that name has. Two typed words then need
// only the rarer one's list, read in order.
class Companions {
 public:
  Companions() = default;
  Companions(std::size_t term_count, std::size_t entry_count);

  // `others` are the name's terms but for the entry's own.
  void set(std::size_t entry, words::Term own, std::span<const words::Term> others);

  static constexpr std::size_t kMostRanges = 6;
  // Appends those of `documents`, which are the entries from `first` on, that may have another word among
  // `terms`.
  void append_with(std::span<const words::TermRange> terms, std::size_t first,
                   std::span<const Document> documents, Documents& found) const;

  // A term with its lowest bits dropped, so that a range of terms is still a range.
  using Coarse = std::uint16_t;
  using Pair = std::array<Coarse, 2>;
  static constexpr Coarse kAny = 0xffff;  // For a name with more than two others.
  static constexpr std::size_t kPairsReadAtOnce = 16;

 private:
  Coarse coarse(words::Term term) const { return static_cast<Coarse>(term >> dropped_bits_); }

  int dropped_bits_ = 0;
  std::vector<Pair> pairs_;
};

}  // namespace cerca::index
