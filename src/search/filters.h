#pragma once

#include "index/query.h"
#include "search/fields.h"

namespace cerca::search {

// All that a request asks of a listing besides its trade and place. `now` is what its filter takes that word
// for. Sets `only_ids` as `resolve_filter` does.
index::Predicate filters_of(const Fields& fields, const SearchRequest& request, Time now,
                            std::optional<std::vector<std::string>>& only_ids);

index::Order order_of(const Fields& fields, const SearchRequest& request);

// Why a provider fails a term that `filters_of` made.
std::string explain_filter(const index::Predicate& term, const index::IndexedProvider& provider);

}  // namespace cerca::search
