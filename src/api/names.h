#pragma once

#include "cerca/files.h"
#include "cerca/price.h"
#include "cerca/search.h"
#include "cerca/settings.h"
#include "cerca/simulation.h"
#include "cerca/write.h"
#include "schema/search_fields.h"
#include "text/names.h"

namespace cerca::api {

inline constexpr text::Names<Match, 5> kMatchNames{"exact", "category", "related", "name", "text"};
inline constexpr text::Names<WordDiagnosis::Role, 4> kWordRoleNames{"distinctive", "trade", "intent",
                                                                    "filler"};
inline constexpr text::Names<Outcome, 5> kOutcomeNames{"created", "updated", "deleted", "unchanged", "stale"};
inline constexpr text::Names<ReferencePrice::Kind, 3> kPriceKindNames{"few", "single", "segmented"};
inline constexpr text::Names<PriorsStep::Cause, 2> kCauseNames{"first_load", "period"};
using schema::kNoticeNames;
inline constexpr text::Names<files::ExportFormat, 5> kExportFormatNames{"jsonl", "csv", "tsv", "xlsx",
                                                                        "geojson"};
inline constexpr text::Names<files::LogFormat, 3> kLogFormatNames{"csv", "letor", "jsonl"};
inline constexpr text::Names<Taste, 9> kTasteNames{"thrifty",    "careful",   "interacting",
                                                   "neighborly", "exacting",  "formula",
                                                   "position",   "returning", "seasoned"};
inline constexpr text::Names<Diagnosis::Rule, 12> kRuleNames{
    "inactive", "name",       "excluded", "trade", "radius",    "service_radius",
    "rings",    "min_rating", "price",    "tags",  "available", "filter"};

}  // namespace cerca::api
