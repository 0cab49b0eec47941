#pragma once

#include "cerca/price.h"
#include "cerca/search.h"
#include "cerca/settings.h"
#include "cerca/write.h"
#include "schema/search_fields.h"
#include "text/names.h"

namespace cerca::api {

using schema::kSortNames;
inline constexpr text::Names<Match, 3> kMatchNames{"exact", "category", "related"};
inline constexpr text::Names<Outcome, 5> kOutcomeNames{"created", "updated", "deleted", "unchanged", "stale"};
inline constexpr text::Names<ReferencePrice::Kind, 3> kPriceKindNames{"few", "single", "segmented"};
inline constexpr text::Names<PriorsStep::Cause, 2> kCauseNames{"first_load", "period"};
inline constexpr text::Names<Notice::Code, 6> kNoticeNames{"no_providers",        "unknown_category",
                                                           "unknown_subcategory", "words_not_understood",
                                                           "filtered_out",        "nobody_within_radius"};
inline constexpr text::Names<Diagnosis::Rule, 11> kRuleNames{
    "inactive", "name",       "excluded", "trade", "radius",   "service_radius",
    "rings",    "min_rating", "price",    "tags",  "available"};

}  // namespace cerca::api
