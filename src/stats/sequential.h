#pragma once

#include <optional>

#include "cerca/experiments.h"
#include "stats/moments.h"

// Intervals that hold at every moment at once, with 95% confidence, so that one may look as often as one
// likes and stop on what one sees. They are Robbins's normal mixture, about the sample variance.
namespace cerca::stats {

inline constexpr double kFewestUsers = 50;

// Of the second group's mean less the first's; each value is one user's. Nothing while users are too few.
std::optional<Difference> difference_of_means(Moments first, Moments second);
// Where each user gives a difference of their own.
std::optional<Difference> mean_of_differences(Moments differences);

// Whether a fair coin would hardly ever have split users so.
bool is_lopsided(double first, double second);

}  // namespace cerca::stats
