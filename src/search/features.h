#pragma once

#include "search/plan.h"

namespace cerca::search {

// What the features of all of one search's results have in common.
struct FeatureContext {
  FeatureContext(const View& of_view, const SearchRequest& request, Time at);

  const View& view;
  Cell user_cell;
  // Absent if it is not known. kNoId if no provider is there.
  std::optional<index::Id> user_neighborhood;
  hours::HourOfWeek when;
};

// The one source of features, for the model, the log and explanations. Appends a row of the feature table.
void append_features(const FeatureContext& context, const index::Hit& hit, std::vector<float>& rows);

}  // namespace cerca::search
