#pragma once

#include "index/predicate.h"
#include "search/fields.h"

namespace cerca::search {

// A filter, resolved against an index.
struct FilterTerms {
  // All must hold. They point into the filter's text.
  std::vector<index::Predicate> terms;
  // If one of them lists ids, no other provider can pass.
  std::optional<std::vector<std::string>> only_ids;
};

FilterTerms resolve_filter(std::string_view filter, const Fields& fields, Time now);

}  // namespace cerca::search
