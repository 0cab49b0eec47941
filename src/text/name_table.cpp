#include "text/name_table.h"

#include "text/fold.h"

namespace cerca::text {

NameId NameTable::find_spelling(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? kNoName : found->second;
}

NameId NameTable::find(std::string_view name) const {
  const NameId id = find_spelling(name);
  return id != kNoName ? id : find_spelling(fold(name));
}

NameId NameTable::add(std::string_view name) {
  const auto [entry, is_new] = ids_.emplace(fold(name), static_cast<NameId>(names_.size()));
  const NameId id = entry->second;
  if (is_new) {
    names_.emplace_back(name);
    folded_.push_back(entry->first);
    letter_pairs_.push_back(letter_pairs_of(folded_.back()));
  }
  if (name > names_[id]) names_[id] = name;
  ids_.emplace(name, id);
  return id;
}

}  // namespace cerca::text
