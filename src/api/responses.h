#pragma once

#include "api/suggestions.h"
#include "cerca/files.h"
#include "cerca/firestore.h"
#include "cerca/price.h"
#include "cerca/search.h"
#include "cerca/settings.h"
#include "cerca/tokens.h"
#include "cerca/write.h"
#include "json/writer.h"
#include "schema/provider_json.h"

// The public types as JSON, the same for the command line and HTTP.
namespace cerca::json {

void write(Writer& out, const Signals& signals);
void write(Writer& out, const SearchResult& result);
void write(Writer& out, const Meaning& meaning);
void write(Writer& out, const NamedCount& count);
void write(Writer& out, const ValueCount& count);
void write(Writer& out, const Band& band);
void write(Writer& out, const SearchResponse& response);
void write(Writer& out, const Suggestion& suggestion);
void write(Writer& out, const api::Suggestions& suggestions);
void write(Writer& out, const Intent& intent);
void write(Writer& out, const WordDiagnosis& word);
void write(Writer& out, const Diagnosis& diagnosis);
void write(Writer& out, const PriceRange& range);
void write(Writer& out, const ReferencePrice& price);

void write(Writer& out, const Token& token);
// An entry of the history.
void write(Writer& out, const ConfigVersion& version);
void write(Writer& out, const Priors& priors);
void write(Writer& out, const PriorsStep& step);
void write(Writer& out, const PriorsReport& report);
// Without the braces, for a caller who adds fields.
void write_fields(Writer& out, const ImportSummary& summary);
void write(Writer& out, const files::FileReport& report);
void write_fields(Writer& out, const FirestoreReport& report);

// As GeoJSON, rounded to a metre.
void write_neighborhoods(Writer& out, const std::vector<Neighborhood>& neighborhoods);

}  // namespace cerca::json
