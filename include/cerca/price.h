#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cerca/search.h"

namespace cerca {

struct PriceRequest {
  std::string category;
  std::string subcategory;          // Empty: the category's listings that have no subcategory.
  std::optional<Place> near;        // The whole marketplace, when absent.
  std::optional<double> radius_km;  // The configuration's, when absent.
  bool histogram = false;
};

struct PriceRange {
  double low = 0;
  double high = 0;
};

// What a job should cost, from each active provider's lowest price for it.
struct ReferencePrice {
  enum class Kind {
    few,        // Too few prices for more than the mean.
    single,     // One population.
    segmented,  // An economy and a premium one.
  };
  Kind kind = Kind::few;
  std::size_t count = 0;
  std::size_t excluded = 0;    // Prices so far from the median that they were taken for mistakes.
  std::optional<double> mean;  // Weighted by each provider's number of ratings. Absent with no prices.
  std::optional<double> cv;
  std::optional<double> n_eff;
  std::optional<PriceRange> interval;  // Of the mean.
  std::optional<PriceRange> typical;   // The middle half of the prices.
  std::optional<double> economy;
  std::optional<double> premium;
  std::vector<Band> histogram;  // Of the prices counted; only if asked for.
  std::string label;            // For display, in the market's locale and currency.
};

}  // namespace cerca
