#pragma once

#include "cerca/price.h"
#include "cerca/search.h"
#include "cerca/settings.h"
#include "cerca/write.h"
#include "formats/json_writer.h"

// The public types as JSON, the same for the command line and HTTP.
namespace cerca::formats {

// What the log keeps of a request, without the braces.
void write_fields(JsonWriter& out, const SearchRequest& request);
void write(JsonWriter& out, const Signals& signals);
void write(JsonWriter& out, const SearchResult& result);
void write(JsonWriter& out, const Meaning& meaning);
void write(JsonWriter& out, const NamedCount& count);
void write(JsonWriter& out, const Band& band);
void write(JsonWriter& out, const SearchResponse& response);
void write(JsonWriter& out, const Suggestion& suggestion);
void write(JsonWriter& out, const Diagnosis& diagnosis);
void write(JsonWriter& out, const PriceRange& range);
void write(JsonWriter& out, const ReferencePrice& price);

void write(JsonWriter& out, const Listing& listing);
void write(JsonWriter& out, const Provider& provider);
// An entry of the history.
void write(JsonWriter& out, const ConfigVersion& version);
void write(JsonWriter& out, const Priors& priors);
void write(JsonWriter& out, const PriorsStep& step);
void write(JsonWriter& out, const PriorsReport& report);
// Without the braces, for a caller who adds fields.
void write_fields(JsonWriter& out, const ImportSummary& summary);

}  // namespace cerca::formats
