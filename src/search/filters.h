#pragma once

#include "cerca/search.h"
#include "index/predicate.h"
#include "search/view.h"

namespace cerca::search {

// All of a request's filters, as terms in the order of Diagnosis::Rule.
index::Predicate filters_of(const View& view, const SearchRequest& request);

// Why the term with that rule keeps a provider out.
std::string_view explain_filter(Diagnosis::Rule rule, const index::IndexedProvider& provider);

}  // namespace cerca::search
