#pragma once

#include "cerca/price.h"
#include "cerca/search.h"
#include "cerca/write.h"
#include "formats/value.h"

// Requests, from JSON, query strings and flags. An unknown field is an error; a null one is left out, except
// in a provider, where it clears the field. Ranges are the engine's to check.
namespace cerca::formats {

SearchRequest read_search(const Value& object);
SuggestRequest read_suggest(const Value& object);
PriceRequest read_price(const Value& object);

ProviderUpdate read_provider(const Value& object);
Rating read_rating(const Value& object);

}  // namespace cerca::formats
