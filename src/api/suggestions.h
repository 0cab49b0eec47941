#pragma once

#include "cerca/engine.h"

namespace cerca::api {

// All that goes under a search box.
struct Suggestions {
  std::vector<Suggestion> trades;
  std::vector<SearchResult> providers;
};

inline Suggestions suggestions_for(const Engine& engine, const SuggestRequest& request) {
  return {engine.suggest(request), engine.suggest_providers(request)};
}

}  // namespace cerca::api
