#include "files/spreadsheet_text.h"

#include <algorithm>

#include "text/fold.h"

namespace cerca::files {
namespace {

// As databases, R and pandas write it. Unlike a blank of any spelling, it counts in a column of names too.
bool is_null_marker(std::string_view text) {
  constexpr std::string_view kMarkers[] = {"NULL", "null", "\\N", "NA", "N/A", "NaN", "nan", "None"};
  return text.size() <= 4 && std::ranges::contains(kMarkers, text);
}

std::string_view after_apostrophes(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of('\''), text.size()));
}

bool needs_apostrophe(std::string_view text) {
  const std::string_view rest = after_apostrophes(text);
  return !rest.empty() &&
         (std::string_view("=+-@").contains(rest[0]) || is_null_marker(rest) || is_failed_formula(rest));
}

}  // namespace

bool is_failed_formula(std::string_view cell) {
  constexpr std::string_view kFailures[] = {"#n/a",    "#n/d",     "#ref!",  "#¡ref!",
                                            "#value!", "#¡valor!", "#name?", "#¿nombre?",
                                            "#div/0!", "#¡div/0!", "#error!"};
  return cell.starts_with('#') && std::ranges::contains(kFailures, text::fold(cell));
}

bool reads_as_failed_formula(std::string_view text) { return is_failed_formula(after_apostrophes(text)); }

std::string delimited_cell(std::string_view text) {
  std::string cell = needs_apostrophe(text) ? "'" : "";
  cell += text;
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
  for (std::size_t at = 0; (at = cell.find('"', at)) != std::string::npos; at += 2) cell.insert(at, 1, '"');
  return '"' + cell + '"';
}

std::string_view text_of_delimited_cell(std::string_view cell) {
  if (cell.starts_with('\'') && needs_apostrophe(cell)) return cell.substr(1);
  if (cell.starts_with("=\"") && cell.find('"', 2) == cell.size() - 1) return cell.substr(2, cell.size() - 3);
  return is_null_marker(cell) ? "" : cell;
}

std::string_view text_of_xlsx_cell(std::string_view cell) {
  return cell.starts_with('\'') && reads_as_failed_formula(cell) ? cell.substr(1) : cell;
}

}  // namespace cerca::files
