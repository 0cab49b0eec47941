#pragma once

#include "cerca/write.h"

namespace cerca::engine {

// Sets the fields that the update gives. Throws if the result lacks a required one.
void merge(const ProviderUpdate& update, Provider& provider);

// For files, which often lack a column: each listing takes what the update leaves out from the stored listing
// of its trade. Listings with no category edit the stored ones in place.
void inherit_listings(ProviderUpdate& update, const Provider& stored);

}  // namespace cerca::engine
