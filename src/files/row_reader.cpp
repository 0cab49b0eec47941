#include "files/row_reader.h"

#include <algorithm>

#include "files/spreadsheet_text.h"

namespace cerca::files {
namespace {

// 1.23457E+17: the digits that told this id from its neighbours are gone.
bool is_rounded_number(std::string_view text) {
  const std::size_t exponent = std::min(text.find("E+"), text.find("e+"));
  return exponent != std::string_view::npos && text.find_first_of(".,") == 1 &&
         text.find_first_not_of("0123456789.,") == exponent;
}

}  // namespace

RowReader::RowReader(const Table& table, const Columns& columns, const config::Market& market)
    : table_(table),
      columns_(columns),
      values_(market, {table.day_zero, table.format == Table::Format::xlsx}) {
  std::vector<const Field*> observed;
  for (const Field* field : columns.fields()) {
    if (columns[*field] && schema::ValueReader::needs_column(*field)) observed.push_back(field);
  }
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (const Field* field : observed) {
      const std::optional<std::string_view> text = cell(row, *field);
      if (!text) continue;
      is_json(row, columns[*field]) ? values_.observe(*field, schema::unambiguous(std::string(*text)))
                                    : values_.observe(*field, *text);
    }
  }
}

std::optional<std::string_view> RowReader::cell(std::size_t row, const Columns::Source& source) const {
  if (!source.column) return source.constant;
  const auto text = table_.cell(row, *source.column);
  if (table_.format == Table::Format::json) return text;
  return text.transform(table_.format == Table::Format::xlsx ? text_of_xlsx_cell : text_of_delimited_cell);
}

json::Value RowReader::raw_value(std::size_t row, const Columns::Source& source,
                                 std::string_view text) const {
  return is_json(row, source) ? json::Value::kept_json(text) : json::Value::untyped("", text);
}

void RowReader::take(std::size_t row, const Field& field, schema::ProviderDecoder& decoder) const {
  const std::optional<std::string_view> text = cell(row, field);
  if (!text) return;
  const json::Value value = raw_value(row, columns_[field], *text);
  if (table_.format != Table::Format::json) {
    const std::optional<std::size_t> column = columns_[field].column;
    if (column && is_failed_formula(*table_.cell(row, *column)) && !values_.is_blank(field, value))
      throw Error("failed_formula", {{"field", field.path()}});
    if (field.type == schema::Type::id && is_rounded_number(*text))
      throw Error("rounded_id", {{"field", field.name}});
  }
  decoder.take(field, value);
}

RowReader::Row RowReader::read(std::size_t row) const {
  schema::ProviderDecoder decoder(values_);
  for (const Field* field : columns_.fields()) take(row, *field, decoder);
  for (const auto& [key, source] : columns_.attributes()) {
    if (const auto text = cell(row, source)) decoder.take_attribute(key, raw_value(row, source, *text));
  }
  return {decoder.finish(), decoder.drops_rating()};
}

ProviderUpdate RowReader::read_alone(std::size_t row, const Field& field) const {
  schema::ProviderDecoder decoder(values_);
  take(row, field, decoder);
  return decoder.draft();
}

}  // namespace cerca::files
