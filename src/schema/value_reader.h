#pragma once

#include <optional>
#include <vector>

#include "json/value.h"
#include "schema/dates.h"
#include "schema/fields.h"
#include "schema/numbers.h"

namespace cerca::schema {

// What a file's format says of its cells.
struct FileHabits {
  std::chrono::local_days day_zero = kUsualDayZero;
  bool is_workbook = false;
};

// Turns one raw value into the type that its field has. Errors name no field.
class ValueReader {
 public:
  // For the API. A number must be a JSON number and a time must have a zone, since the market's locale says
  // nothing of how a program writes them.
  ValueReader() = default;
  // For what people wrote: any value may also be text, which is read by the market's locale.
  explicit ValueReader(const config::Market& market, FileHabits habits = {});

  // Whether "1.250" and "03/04" mean one thing or another depends on the rest of their column, so a table
  // shows each cell of the fields that `needs_column` before it reads any.
  static bool needs_column(const Field& field);
  void observe(const Field& field, std::string_view text);

  bool reads_what_people_wrote() const { return written_.has_value(); }
  const DateStyle& dates() const { return written_->dates; }
  const Currency& currency() const { return written_->currency; }

  // Null, or what people write for "no value".
  bool is_blank(const Field& field, const json::Value& value) const;

  // One for each type that a member can have.
  void read(const Field& field, const json::Value& value, bool& into) const;
  void read(const Field& field, const json::Value& value, double& into) const;
  void read(const Field& field, const json::Value& value, std::int64_t& into) const;
  void read(const Field& field, const json::Value& value, Time& into) const;
  void read(const Field& field, const json::Value& value, std::string& into) const;
  void read(const Field& field, const json::Value& value, std::vector<std::string>& into) const;
  void read(const Field& field, const json::Value& value, Place& into) const;
  void read(const Field& field, const json::Value& value, Stars& into) const;
  template <class T>
  void read(const Field& field, const json::Value& value, std::optional<T>& into) const {
    read(field, value, into.emplace());
  }

 private:
  double read_written_number(const Field& field, std::string_view text) const;

  struct Styles {
    Currency currency;
    DateStyle dates;
    std::vector<AmountStyle> amounts;  // By `index_of` their field.
  };
  std::optional<Styles> written_;
};

// What spreadsheets and databases write for "no value".
bool is_blank_text(std::string_view text);

}  // namespace cerca::schema
