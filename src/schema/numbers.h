#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "schema/currency.h"

// Numbers as people type them. The errors name no field: callers add theirs, with Error::about.
namespace cerca::schema {

// A rating, a rate or a distance: a point or a comma is the decimal mark, and "96%" is 0.96.
double read_measure(std::string_view text);

// The same, or with a degree sign, minutes and seconds, or a hemisphere.
double read_coordinate(std::string_view text);

// Prices and counts, where "45.000" may be forty-five thousand. The column decides, then the locale.
class AmountStyle {
 public:
  // Prices have a currency, and no other amount may name one.
  AmountStyle(char locale_decimal_mark, bool is_count, bool may_be_typed,
              std::optional<Currency> currency = {})
      : locale_mark_(locale_decimal_mark),
        is_count_(is_count),
        may_be_typed_(may_be_typed),
        currency_(std::move(currency)) {}

  // Show it every cell of the column before reading any.
  void observe(std::string_view text);
  double read(std::string_view text) const;

 private:
  bool is_decimal_mark(char mark, std::string_view digits) const;

  char locale_mark_;
  bool is_count_;
  bool may_be_typed_;  // In a workbook, "45.125" may be a cell that holds that very number.
  std::optional<Currency> currency_;
  bool saw_thousandths_ = false;
  bool saw_point_decimal_ = false;
  bool saw_comma_decimal_ = false;
};

// A number that no locale can take for another: 45.125 becomes 45.1250.
std::string unambiguous(std::string number);

}  // namespace cerca::schema
