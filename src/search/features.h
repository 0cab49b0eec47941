#pragma once

#include "search/plan.h"

// The one source of features, for the model, the log and explanations.
namespace cerca::search {

// What the features of all of one search's results have in common.
struct FeatureContext {
  FeatureContext(const View& of_view, const SearchRequest& request, Time of_time,
                 const feedback::UserHistory* of_user, const index::WordSearch* of_words);

  const View& view;
  Time at;
  Cell user_cell;
  // Absent if it is not known. kNoId if no provider is there.
  std::optional<index::Id> user_neighborhood;
  hours::HourOfWeek when;
  const feedback::UserHistory* user;  // Null if they have none that the search may use.
  const index::WordSearch* words;     // Null if there are none to seek.
  GroupSet groups;                    // Those that any result can have a value of.
};

inline constexpr std::size_t kTableFeatures = 24;
using FeatureRow = std::array<float, kTableFeatures>;

// In the order of the feature table. Only the 15 and those of `groups` are worked out, and the rest are NaN.
void fill_rows(const FeatureContext& context, GroupSet groups, std::span<const index::Hit* const> hits,
               std::span<FeatureRow> rows);

}  // namespace cerca::search
