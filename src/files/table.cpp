#include "files/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "cerca/error.h"
#include "files/read_file.h"
#include "text/decode.h"
#include "text/fold.h"

namespace cerca::files {
namespace {

bool has_text(const std::string& cell) { return !text::trim(cell).empty(); }

// JSON under a comment, or cut short, is still JSON, and should be refused as such.
bool is_json(std::string_view content) {
  const std::string_view second_line = content.substr(content.find('\n') + 1);
  const bool is_list =
      content.starts_with('[') && (content.ends_with(']') || text::trim(content.substr(1)).starts_with('{'));
  return is_list || content.starts_with('{') || second_line.starts_with("{\"") ||
         second_line.starts_with("{\n");
}

}  // namespace

void Table::add_cell(std::string_view text, bool is_json) {
  if (format == Format::json) is_json_.push_back(is_json);
  text_.append(text);
  if (text_.size() + ends_.size() > UINT32_MAX / 2) refuse_size();
  ends_.push_back(static_cast<std::uint32_t>(text_.size()));
}

std::optional<std::string_view> Table::cell(std::size_t row, std::size_t column) const {
  if (column >= width(row))
    return format == Format::xlsx ? std::optional<std::string_view>("") : std::nullopt;
  const std::size_t at = rows_[row].first_cell + column;
  const std::size_t begin = at == 0 ? 0 : ends_[at - 1];
  const std::string_view text(text_.data() + begin, ends_[at] - begin);
  return text == kAbsent ? std::nullopt : std::optional(text);
}

FoundHeader find_header(const RowSource& next, const HeaderScore& header_score) {
  constexpr int kRowsSearched = 50;
  FoundHeader best;
  std::vector<std::string> cells;
  std::size_t number = 0;
  for (int searched = 0; searched < kRowsSearched && next(cells, number);) {
    const auto width = static_cast<std::size_t>(std::ranges::count_if(cells, has_text));
    if (width == 0) continue;
    ++searched;
    if (cells.size() > kMaxColumns) cells.resize(kMaxColumns);
    if (const FoundHeader row{header_score(cells), width, number}; row.beats(best)) best = row;
  }
  return best;
}

std::size_t used_width(std::span<const std::string> cells) {
  while (!cells.empty() && !has_text(cells.back())) cells = cells.first(cells.size() - 1);
  return cells.size();
}

void fill_table(const RowSource& next, const FoundHeader& header, Table& table, const RowCheck& fault_in) {
  std::vector<std::string> cells;
  for (std::size_t number = 0; next(cells, number);) {
    const std::span used(cells.data(), used_width(cells));
    if (number < header.number || used.empty()) continue;
    if (used.size() > kMaxColumns) throw Error("too_many_columns", {{"row", number}, {"limit", kMaxColumns}});
    if (number == header.number) {
      for (const std::string& name : cells | std::views::take(kMaxColumns))
        table.header.emplace_back(text::trim(name));
    } else if (std::ranges::equal(used, std::span(table.header).first(used_width(table.header)), {},
                                  text::trim)) {
      continue;
    } else if (const std::optional<Error> fault = fault_in ? fault_in(cells, number) : std::nullopt) {
      table.unreadable_rows.emplace_back(number, *fault);
    } else {
      table.add_row(number);
      for (const std::string& cell : cells | std::views::take(table.header.size()))
        table.add_cell(text::trim(cell));
    }
  }
}

Table read_table(std::string bytes, const HeaderScore& header_score) {
  if (bytes.starts_with("PK\x03\x04")) return read_xlsx(bytes, header_score);
  if (bytes.starts_with("\xd0\xcf\x11\xe0")) throw Error("old_workbook");
  const text::Decoded decoded = text::decode(std::move(bytes));
  if (decoded.text.contains('\0')) {
    throw Error("not_text_file");
  }
  const std::string_view content = text::trim(decoded.text);
  if (content.empty()) throw Error("empty_file");
  Table table = is_json(content) ? read_json(decoded.text) : read_delimited(decoded.text, header_score);
  table.description += ", " + decoded.encoding;
  return table;
}

}  // namespace cerca::files
