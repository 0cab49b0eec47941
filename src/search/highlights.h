#pragma once

#include "search/interpretation.h"

// Where typed words are in a provider's texts.
namespace cerca::search {

// A word that the name has is marked only there, and only the listing's own title is.
std::vector<Highlight> highlights_of(const View& view, const Interpretation& words, const index::Hit& hit);

std::vector<WordDiagnosis> diagnose_words(const View& view, const Interpretation& words,
                                          const index::IndexedProvider& provider);

}  // namespace cerca::search
