#pragma once

#include "files/columns.h"
#include "files/table.h"
#include "schema/decoder.h"

namespace cerca::files {

// Hands a table's cells to the schema's decoder, a row at a time. Errors name the field.
class RowReader {
 public:
  RowReader(const Table& table, const Columns& columns, const config::Market& market);

  struct Row {
    ProviderUpdate update;  // With one listing at most.
    bool drops_rating;
  };
  Row read(std::size_t row) const;
  // Just one field, and only as far as its own cell goes.
  ProviderUpdate read_alone(std::size_t row, const Field& field) const;

  // Nothing if the row does not have the field.
  std::optional<std::string_view> cell(std::size_t row, const Field& field) const {
    return cell(row, columns_[field]);
  }
  const schema::ValueReader& values() const { return values_; }

 private:
  std::optional<std::string_view> cell(std::size_t row, const Columns::Source& source) const;
  bool is_json(std::size_t row, const Columns::Source& source) const {
    return source.column && table_.is_json(row, *source.column);
  }
  json::Value raw_value(std::size_t row, const Columns::Source& source, std::string_view text) const;
  void take(std::size_t row, const Field& field, schema::ProviderDecoder& decoder) const;

  const Table& table_;
  const Columns& columns_;
  schema::ValueReader values_;
};

}  // namespace cerca::files
