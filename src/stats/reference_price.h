#pragma once

#include <optional>
#include <vector>

#include "cerca/price.h"

namespace cerca::stats {

struct PriceModel {
  enum class Interval { student, normal };

  std::optional<double> outlier_ratio;  // Absent: every price counts.
  std::size_t min_prices = 0;
  Interval interval{};
  double confidence = 0;
  bool clip_interval = false;
  double split_cv = 0;
  std::size_t min_segment_prices = 0;

  bool operator==(const PriceModel&) const = default;
};

// One provider's lowest price in a subcategory.
struct Offer {
  double price = 0;
  double rating_count = 0;
};

// Everything but the label.
ReferencePrice reference_price(std::vector<Offer> offers, const PriceModel& model);

}  // namespace cerca::stats
