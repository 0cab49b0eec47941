#pragma once

#include <cstdint>
#include <map>
#include <memory>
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
  NameTable() = default;
  // A copy shares all but the newest names, so adding one to a copy of a large table is cheap.
  NameTable(const NameTable& other);
  NameTable& operator=(const NameTable&) = delete;

  // kNoName if it was never added.
  NameId find(std::string_view name) const;
  // Like find, but only for spellings that were added: it folds nothing.
  NameId find_spelling(std::string_view name) const;
  NameId add(std::string_view name);

  // Of the spellings that were added, the last by bytes: that favours accents and lower case, and does not
  // depend on their order.
  const std::string& operator[](NameId id) const;
  const std::string& folded(NameId id) const { return entry(id).folded; }
  LetterPairs letter_pairs(NameId id) const { return entry(id).letter_pairs; }
  std::size_t size() const { return newest_.first + newest_.entries.size(); }

 private:
  struct Entry {
    std::string name;
    std::string folded;
    LetterPairs letter_pairs;
  };

  // What was added over some time.
  struct Layer {
    void respell(NameId id, std::string name);
    void append(const Layer& later);

    NameId first = 0;
    Map<NameId> ids;  // By folded name, and by each spelling seen.
    std::vector<Entry> entries;
    std::map<NameId, std::string> respelled;  // Of earlier layers.
  };

  const Entry& entry(NameId id) const;

  std::vector<std::shared_ptr<const Layer>> shared_;  // Each is under half the size of the one before.
  Layer newest_;
};

}  // namespace cerca::text
