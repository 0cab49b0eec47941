#include <fmt/format.h>

#include <algorithm>

#include "cerca/error.h"
#include "files/delimited_rows.h"
#include "files/table.h"
#include "text/fold.h"

namespace cerca::files {
namespace {

// Why a row is not what its writer meant, if anything shows that.
std::optional<Error> fault_in(std::span<const std::string> cells, const Table& table) {
  const std::size_t width = table.header.size();
  const auto is_split_number = [](const std::string& a, const std::string& b) {
    return !a.empty() && text::is_digit(a.back()) && b.size() == 3 && std::ranges::all_of(b, text::is_digit);
  };
  // Extra cells that are empty are harmless, unless 45,000 has pushed the others along.
  if (used_width(cells) > width ||
      (cells.size() > width && std::ranges::adjacent_find(cells, is_split_number) != cells.end())) {
    return Error("row_too_wide", {{"cells", cells.size()}, {"columns", width}});
  }
  for (const std::string& cell : cells) {
    const auto lines = cell.contains('\n') ? std::ranges::count(cell, '\n') : 0;
    if (lines > 0 && width > 2 &&
        std::ranges::count(cell, table.separator) == lines * (std::ssize(table.header) - 1)) {
      return Error("row_swallows_others");
    }
  }
  return {};
}

// What a file's rows show of its writer's habit: some leave out the empty cells at the end of a row.
struct RowEnds {
  std::vector<std::size_t> short_rows;
  bool has_empty_end = false;
  std::size_t last_row = 0;
};

RowEnds fill(std::string_view text, const FoundHeader& header, bool allows_short_rows, Table& table) {
  RowEnds ends;
  DelimitedRows next(text, table.separator);
  const auto check = [&](std::span<const std::string> cells, std::size_t number) {
    const std::size_t width = used_width(table.header);
    ends.has_empty_end = ends.has_empty_end || used_width(cells) < std::min(cells.size(), width);
    if (cells.size() >= width) return fault_in(cells, table);
    ends.short_rows.push_back(number);
    return allows_short_rows ? fault_in(cells, table)
                             : Error("row_too_narrow", {{"cells", cells.size()}, {"columns", width}});
  };
  fill_table([&](std::vector<std::string>& cells,
                 std::size_t& number) { return next(cells, number) && (ends.last_row = number) > 0; },
             header, table, check);
  if (next.has_ended_early()) throw Error("unclosed_quote", {{"row", ends.last_row + 1}});
  return ends;
}

}  // namespace

Table read_delimited(std::string_view text, const HeaderScore& header_score) {
  constexpr std::size_t kBytesSearched = 1 << 20;
  const std::string_view start = text.substr(0, kBytesSearched);
  FoundHeader header;
  char separator = ',';
  for (const char candidate : {',', ';', '\t', '|'}) {
    if (const FoundHeader found = find_header(DelimitedRows(start, candidate), header_score);
        found.beats(header)) {
      header = found;
      separator = candidate;
    }
  }

  Table table;
  table.separator = separator;
  table.description = separator == '\t' ? "TSV" : fmt::format("CSV separated by \"{}\"", separator);
  const Table empty = table;
  const RowEnds ends = fill(text, header, false, table);
  // One short row may have lost a cell from its middle, and a last one with no line end may have been cut
  // inside a value. Only several, in a file that never writes an empty cell at a row's end, show a habit.
  const bool is_habit =
      ends.short_rows.size() > 1 && !ends.has_empty_end &&
      (ends.short_rows.back() != ends.last_row || text.ends_with('\n') || text.ends_with('\r'));
  if (!is_habit) return table;
  table = empty;
  fill(text, header, true, table);
  table.notices.push_back(fmt::format(
      "{} rows, from row {}, stop before the last column; the fields that they lack stay as they are",
      ends.short_rows.size(), ends.short_rows.front()));
  return table;
}

}  // namespace cerca::files
