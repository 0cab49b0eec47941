#pragma once

#include <string_view>
#include <vector>

#include "config/config.h"

namespace cerca::schema {

// What spreadsheets count days from.
inline constexpr std::chrono::local_days kUsualDayZero(std::chrono::year(1899) / 12 / 30);

// Dates as people and spreadsheets write them. Whether 03/04 is March or April is up to the rest of the
// column, then to the market's locale; a time with no zone is in the market's.
class DateStyle {
 public:
  explicit DateStyle(const config::Market& market, std::chrono::local_days day_zero = kUsualDayZero);

  // Show it every cell of the column before reading any.
  void observe(std::string_view text);
  // Their errors name no field.
  Time read(std::string_view text) const;
  // A spreadsheet's count of days, 20261201, or Unix time in seconds or milliseconds.
  Time read(double number) const;

  // Whether some date's order was left to the locale.
  bool relied_on_locale() const { return saw_either_ && !saw_day_first_ && !saw_month_first_; }
  bool locale_is_day_first() const { return locale_is_day_first_; }

 private:
  struct Parts;
  Parts take_apart(std::string_view text) const;
  void take_word(std::string_view word, Parts& parts) const;
  std::chrono::year_month_day date_of(const Parts& parts) const;

  text::TimeZone zone_;
  std::chrono::local_days day_zero_;
  bool locale_is_day_first_;
  std::vector<std::string> months_;  // Twelve for each language understood.
  bool saw_day_first_ = false;
  bool saw_month_first_ = false;
  bool saw_either_ = false;
};

}  // namespace cerca::schema
