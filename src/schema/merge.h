#pragma once

#include "schema/fields.h"

// How an update changes a provider.
namespace cerca::schema {

// Some of a provider's fields, as one bit for each tag. Stores keep these.
using FieldSet = std::uint64_t;

constexpr FieldSet bit_of(const Field& field) { return FieldSet{1} << field.tag; }

// The field of the lowest tag in a set that is not empty.
const Field& first_field_in(FieldSet fields);

FieldSet fields_given(const ProviderUpdate& update);
FieldSet fields_differing(const Provider& a, const Provider& b);

// Returns them to their defaults.
void reset_fields(FieldSet fields, Provider& provider);

// Sets the fields that the update gives. Throws if the result lacks a required one.
void merge(const ProviderUpdate& update, Provider& provider);

// For files, which often lack a column: each listing takes what the update leaves out from the stored listing
// of its id, or else of its trade and unit, and the other stored listings stay.
void inherit_listings(ProviderUpdate& update, const Provider& stored);

}  // namespace cerca::schema
