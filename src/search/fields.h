#pragma once

#include "search/view.h"

namespace cerca::search {

// The fields that one caller may filter, sort and count by. To a caller who is not trusted, a field that is
// not public is one that does not exist, in every message too.
struct Fields {
  // Throws, naming `part` of the request, if there is none that has a slot or is the id.
  const index::IndexedField& find(std::string_view name, std::string_view part) const;

  bool may_see(const index::IndexedField& field) const;
  // Of the tags, only some may be public.
  bool has_hidden_values(const index::IndexedField& field) const;
  bool may_see(const index::IndexedField& field, std::string_view value) const;

  const index::Index& index;
  const config::Config& config;
  const bool public_only;
  // For `hired_before`: whom the user has hired. Empty unless the search has a user who is vouched for.
  std::function<std::vector<std::string>()> hired_ids = {};
};

}  // namespace cerca::search
