#pragma once

#include "engine/records.h"

namespace cerca::engine {

// In the order of a FieldSet's bits, which are stored.
inline constexpr std::array<std::string_view, 14> kFieldNames{"name",
                                                              "lat",
                                                              "neighborhood",
                                                              "stars",
                                                              "last_active",
                                                              "availability",
                                                              "hours",
                                                              "service_radius_km",
                                                              "active",
                                                              "response_minutes",
                                                              "completion_rate",
                                                              "tags",
                                                              "attributes",
                                                              "listings"};

consteval FieldSet field_named(std::string_view name) {
  std::size_t place = 0;
  while (kFieldNames.at(place) != name) ++place;
  return 1U << place;
}

FieldSet fields_given(const ProviderUpdate& update);
FieldSet fields_differing(const Provider& a, const Provider& b);
// Returns them to their defaults.
void reset_fields(FieldSet fields, Provider& provider);

// Sets the fields that the update gives. Throws if the result lacks a required one.
void merge(const ProviderUpdate& update, Provider& provider);

// For files, which often lack a column: each listing takes what the update leaves out from the stored listing
// of its trade. Listings with no category edit the stored ones in place.
void inherit_listings(ProviderUpdate& update, const Provider& stored);

}  // namespace cerca::engine
