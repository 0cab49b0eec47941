#include "schema/value_of.h"

namespace cerca::schema {
namespace {

template <class T>
FieldValue as_value(const T& value) {
  if constexpr (requires { value.has_value(); }) {
    return value ? as_value(*value) : FieldValue();
  } else if constexpr (std::constructible_from<FieldValue, const T&>) {
    return value;
  } else {
    return {};  // A place is read through its latitude and longitude, and listings one at a time.
  }
}

}  // namespace

FieldValue value_of(const Field& field, const Provider& provider, const Listing& listing) {
  const std::optional<Place> place = field.scope == Scope::listing ? listing.place : provider.place;
  switch (field.type) {
    case Type::id: return provider.id;
    case Type::version: return as_value(provider.version);
    case Type::latitude: return place ? place->lat : FieldValue();
    case Type::longitude: return place ? place->lon : FieldValue();
    case Type::star_count: return provider.stars[field.stars - 1];
    case Type::mean_rating: return as_value(mean_rating(provider.stars));
    case Type::rating_count: return rating_count(provider.stars);
    default: break;
  }
  return std::visit(
      [&](const auto& member) {
        if constexpr (requires { provider.*member.value; }) return as_value(provider.*member.value);
        if constexpr (requires { listing.*member.value; }) return as_value(listing.*member.value);
        return FieldValue();
      },
      field.member);
}

}  // namespace cerca::schema
