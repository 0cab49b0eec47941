#include "files/row_reader.h"

#include <algorithm>

#include "text/fold.h"

namespace cerca::files {
namespace {

// As databases, R and pandas write it. Unlike a blank of any spelling, it counts in a column of names too.
bool is_null_marker(std::string_view text) {
  constexpr std::string_view kMarkers[] = {"NULL", "null", "\\N", "NA", "N/A", "NaN", "nan", "None"};
  return text.size() <= 4 && std::ranges::contains(kMarkers, text);
}

// A cell of a CSV file, without what was put around it for a spreadsheet's sake: '=1 and ="007".
std::string_view as_meant(std::string_view text) {
  if (text.starts_with('\'') && needs_apostrophe(text)) return text.substr(1);
  if (text.starts_with("=\"") && text.find('"', 2) == text.size() - 1) return text.substr(2, text.size() - 3);
  return is_null_marker(text) ? "" : text;
}

bool is_failed_formula(std::string_view text) {
  constexpr std::string_view kFailures[] = {"#n/a",    "#n/d",     "#ref!",  "#¡ref!",
                                            "#value!", "#¡valor!", "#name?", "#¿nombre?",
                                            "#div/0!", "#¡div/0!", "#error!"};
  return text.starts_with('#') && std::ranges::contains(kFailures, text::fold(text));
}

// 1.23457E+17: the digits that told this id from its neighbours are gone.
bool is_rounded_number(std::string_view text) {
  const std::size_t exponent = std::min(text.find("E+"), text.find("e+"));
  return exponent != std::string_view::npos && text.find_first_of(".,") == 1 &&
         text.find_first_not_of("0123456789.,") == exponent;
}

}  // namespace

bool needs_apostrophe(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos &&
         (std::string_view("=+-@").contains(text[first]) || is_null_marker(text.substr(first)));
}

std::string delimited_cell(std::string_view text) {
  std::string cell = needs_apostrophe(text) ? "'" : "";
  cell += text;
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
  for (std::size_t at = 0; (at = cell.find('"', at)) != std::string::npos; at += 2) cell.insert(at, 1, '"');
  return '"' + cell + '"';
}

RowReader::RowReader(const Table& table, const Columns& columns, const config::Market& market)
    : table_(table),
      columns_(columns),
      values_(market, {table.day_zero, table.format == Table::Format::xlsx}) {
  std::vector<const Field*> observed;
  for (const Field& field : column_fields()) {
    if (columns[field] && schema::ValueReader::needs_column(field)) observed.push_back(&field);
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
  return text && table_.format == Table::Format::delimited ? as_meant(*text) : text;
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
    if (is_failed_formula(*text) && !values_.is_blank(field, value))
      throw Error("failed_formula", {{"field", field.name}});
    if (field.type == schema::Type::id && is_rounded_number(*text))
      throw Error("rounded_id", {{"field", field.name}});
  }
  decoder.take(field, value);
}

RowReader::Row RowReader::read(std::size_t row) const {
  schema::ProviderDecoder decoder(values_);
  for (const Field& field : column_fields()) take(row, field, decoder);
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
