#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "text/hash.h"
#include "text/similar.h"

namespace cerca::text {

using NameId = std::uint32_t;
inline constexpr NameId kNoName = ~NameId{0};

// Gives small numbers to names, which match whatever their case and accents.
class NameTable {
 public:
  // kNoName if it was never added.
  NameId find(std::string_view name) const;
  // Like find, but only for spellings that were added: it folds nothing.
  NameId find_spelling(std::string_view name) const;
  NameId add(std::string_view name);

  // Of its spellings, the last by bytes: that favours accents and lower case, and is the same in every
  // process.
  const std::string& operator[](NameId id) const { return names_[id]; }
  const std::string& folded(NameId id) const { return folded_[id]; }
  LetterPairs letter_pairs(NameId id) const { return letter_pairs_[id]; }
  std::size_t size() const { return names_.size(); }

 private:
  Map<NameId> ids_;  // By folded name, and by each spelling seen.
  std::vector<std::string> names_;
  std::vector<std::string> folded_;
  std::vector<LetterPairs> letter_pairs_;
};

}  // namespace cerca::text
