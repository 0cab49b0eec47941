#pragma once

#include "engine/core.h"

namespace cerca::engine {

// What Engine::search would answer, unlogged, for a process that searches only once: where it can, it indexes
// only the categories that the request can match.
SearchResponse search_once(const Engine& engine, const SearchRequest& request);

}  // namespace cerca::engine
