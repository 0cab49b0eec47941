#pragma once

#include "index/traversal.h"

// Answers a query that has words.
namespace cerca::index {

void offer_best_matches(const Index& index, const Query& query, TopK& top);
void for_each_match(const Index& index, const Query& query, const BatchVisitor& visit);

}  // namespace cerca::index
