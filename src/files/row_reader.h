#pragma once

#include "cerca/write.h"
#include "files/columns.h"
#include "files/dates.h"
#include "files/numbers.h"
#include "files/table.h"

namespace cerca::files {

// Reads one row as a provider with one listing. Errors name the field.
class RowReader {
 public:
  RowReader(const Table& table, const Columns& columns, const config::Market& market);

  ProviderUpdate read(std::size_t row) const;
  // Just one field, and only as far as its own cell goes.
  ProviderUpdate read_alone(std::size_t row, Field field) const;

  // Nothing if the row does not have the field.
  std::optional<std::string_view> cell(std::size_t row, Field field) const {
    return cell(row, columns_[field]);
  }
  const DateStyle& dates() const { return dates_; }
  const Currency& currency() const { return currency_; }

 private:
  struct Draft;

  std::optional<std::string_view> cell(std::size_t row, const Columns::Source& source) const;
  void take(Field field, std::string_view text, Draft& draft) const;
  void take_value(Field field, std::string_view text, Draft& draft) const;
  ProviderUpdate finish(std::size_t row, Draft& draft) const;

  const Table& table_;
  const Columns& columns_;
  Currency currency_;
  std::vector<AmountStyle> amounts_;  // By field.
  DateStyle dates_;
};

// What spreadsheets and databases write for "no value".
bool is_blank(std::string_view text);

// A spreadsheet runs a cell that starts like a formula, and NULL stands for no value. An apostrophe in front
// keeps either as text, and is dropped here.
bool needs_apostrophe(std::string_view text);

}  // namespace cerca::files
