#pragma once

#include "search/view.h"

namespace cerca::engine {

// Keeps each trade's mean price, for the feature price_ratio, from one snapshot to the next. A rating moves
// its trade's mean, and working one out reads the whole trade. So each update earns an allowance of work,
// which keeps a small marketplace current and takes a large one round in 20 s of idle polls.
class MeanPriceKeeper {
 public:
  // Gives `view` its prices. `before` is the view that it takes the place of, if any.
  void update(search::View& view, const search::View* before);

  // Whether the updates since the last call to this left a price out of date.
  bool take_lag() { return std::exchange(lags_, false); }

 private:
  std::int64_t allowance_ = 0;  // In prices read.
  std::size_t next_trade_ = 0;
  bool lags_ = false;
};

}  // namespace cerca::engine
