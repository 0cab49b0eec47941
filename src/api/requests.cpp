#include "api/requests.h"

#include <ranges>

#include "json/fields.h"
#include "schema/decoder.h"

namespace cerca::api {
namespace {

using json::Field;
using json::PlaceFields;
using json::Value;
using schema::Scope;

const schema::Field& field_for(const Value& value, Scope scope) {
  const auto is_here = [&](const schema::Field& field) {
    return field.scope == scope && field.comes_from(schema::kApi);
  };
  for (const schema::Field& field : schema::kFields) {
    if (is_here(field) && field.key() == value.name()) return field;
  }
  std::string known;
  for (const schema::Field& field : schema::kFields | std::views::filter(is_here))
    known.append(known.empty() ? "" : " ").append(field.key());
  value.refuse_as_unknown(known);
}

// Errors name a listing's fields as the request does.
void read_listing(const Value& object, schema::ProviderDecoder& decoder) {
  try {
    object.for_each_field([&](const Value& value) { decoder.take(field_for(value, Scope::listing), value); });
    decoder.end_listing();
  } catch (const Error& error) {
    const schema::Field* field = schema::find_field(error.field());
    if (field == nullptr || error.code() == "unknown_field") throw;
    throw error.about(field->key());
  }
}

}  // namespace

SuggestRequest read_suggest(const Value& object) {
  SuggestRequest r;
  PlaceFields place;
  read_object(object, Field{"lat", place.lat}, Field{"lon", place.lon}, Field{"q", r.prefix},
              Field{"radius_km", r.radius_km}, Field{"limit", r.limit});
  r.near = place.required();
  return r;
}

PriceRequest read_price(const Value& object) {
  PriceRequest r;
  PlaceFields place;
  read_object(object, Field{"category", r.category}, Field{"subcategory", r.subcategory},
              Field{"lat", place.lat}, Field{"lon", place.lon}, Field{"radius_km", r.radius_km},
              Field{"histogram", r.histogram});
  r.near = place.optional();
  return r;
}

ProviderUpdate read_provider(const Value& object) {
  const schema::ValueReader as_typed;
  schema::ProviderDecoder decoder(as_typed);
  object.for_each_field([&](const Value& value) {
    const schema::Field& field = field_for(value, Scope::provider);
    decoder.take(field, value);
    if (field.type == schema::Type::listings && !value.is_null())
      value.for_each_item([&](const Value& listing) { read_listing(listing, decoder); });
  });
  return decoder.finish();
}

ListingUpdate read_listing(const Value& object) {
  const schema::ValueReader as_typed;
  schema::ProviderDecoder decoder(as_typed);
  read_listing(object, decoder);
  return decoder.finish().listings->front();
}

Rating read_rating(const Value& object) {
  Rating r;
  read_object(object, Field{"id", r.id}, Field{"provider_id", r.provider_id}, Field{"stars", r.stars},
              Field{"search_id", r.search_id}, Field{"user_id", r.user_id});
  return r;
}

}  // namespace cerca::api
