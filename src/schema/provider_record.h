#pragma once

#include "codec/bytes.h"
#include "schema/fields.h"

// A provider as stores keep it: each field under its tag in the schema, and left out if it has its default.
// The defaults in cerca/provider.h are thus a part of the format.
namespace cerca {

void fields(auto& io, codec::Is<Place> auto& place) {
  io(1, place.lat);
  io(2, place.lon);
}

void fields(auto& io, codec::Is<Listing> auto& listing) {
  static const Listing defaults;
  schema::for_each_member<schema::Scope::listing>([&](const schema::Field& field, auto member) {
    io(field.tag, listing.*member.value, defaults.*member.value);
  });
}

// Without its id and version.
void fields(auto& io, codec::Is<Provider> auto& provider) {
  static const Provider defaults;
  schema::for_each_member<schema::Scope::provider>([&](const schema::Field& field, auto member) {
    io(field.tag, provider.*member.value, defaults.*member.value);
  });
}

}  // namespace cerca
