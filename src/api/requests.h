#pragma once

#include "cerca/price.h"
#include "cerca/search.h"
#include "cerca/write.h"
#include "json/value.h"
#include "schema/search_fields.h"

// Requests, from JSON, query strings and flags. An unknown field is an error; a null one is left out, except
// in a provider, where it clears the field. Ranges are the engine's to check.
namespace cerca::api {

using schema::read_search;

SuggestRequest read_suggest(const json::Value& object);
PriceRequest read_price(const json::Value& object);

ProviderUpdate read_provider(const json::Value& object);
ListingUpdate read_listing(const json::Value& object);
Rating read_rating(const json::Value& object);

}  // namespace cerca::api
