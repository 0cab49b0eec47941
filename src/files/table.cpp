#include "files/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "cerca/error.h"
#include "text/decode.h"
#include "text/fold.h"

namespace cerca::files {
namespace {

[[noreturn]] void refuse_size(const FileLimit& limit = {}) {
  throw Error(Error::Kind::invalid, fmt::format("the file is over the limit of {}", limit.words));
}

bool has_text(const std::string& cell) { return !text::trim(cell).empty(); }

// Why a row of a delimited file is not what its writer meant; empty if nothing shows that.
std::string fault_in(std::span<const std::string> cells, std::size_t written_width, const Table& table) {
  const std::size_t width = table.header.size();
  const auto is_digits = [](std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, text::is_digit);
  };
  const auto is_split_number = [&](const std::string& a, const std::string& b) {
    return !a.empty() && text::is_digit(a.back()) && b.size() == 3 && is_digits(b);
  };
  // Extra cells that are empty are harmless, unless 45,000 has pushed the others along.
  if (cells.size() > width ||
      (written_width > width && std::ranges::adjacent_find(cells, is_split_number) != cells.end())) {
    return fmt::format("it has {} cells and the header has {}; a value that holds the separator needs quotes",
                       written_width, width);
  }
  for (const std::string& cell : cells) {
    const auto lines = cell.contains('\n') ? std::ranges::count(cell, '\n') : 0;
    if (lines > 0 && width > 2 &&
        std::ranges::count(cell, table.separator) == lines * (std::ssize(table.header) - 1)) {
      return "it opens a quote that only a later row closes, so it has swallowed the rows between";
    }
  }
  return {};
}

}  // namespace

void Table::add_cell(std::string_view text) {
  text_.append(text);
  if (text_.size() > UINT32_MAX) refuse_size();
  ends_.push_back(static_cast<std::uint32_t>(text_.size()));
}

std::optional<std::string_view> Table::cell(std::size_t row, std::size_t column) const {
  if (column >= width(row))
    return format == Format::json ? std::nullopt : std::optional<std::string_view>("");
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

void fill_table(const RowSource& next, const FoundHeader& header, Table& table) {
  std::vector<std::string> cells;
  std::vector<std::string> header_as_written;
  for (std::size_t number = 0; next(cells, number);) {
    if (number == header.number) header_as_written = cells;
    const std::size_t written_width = cells.size();
    while (!cells.empty() && !has_text(cells.back())) cells.pop_back();
    if (number < header.number || cells.empty()) continue;
    if (cells.size() > kMaxColumns)
      throw Error(Error::Kind::invalid,
                  fmt::format("row {} has over {} columns, which is the limit", number, kMaxColumns));
    if (number == header.number) {
      for (const std::string& name : header_as_written) table.header.emplace_back(text::trim(name));
      header_as_written = cells;
    } else if (std::string fault =
                   table.format == Table::Format::delimited ? fault_in(cells, written_width, table) : "";
               !fault.empty()) {
      table.unreadable_rows.emplace_back(number, std::move(fault));
    } else if (cells != header_as_written) {
      table.add_row(number);
      for (const std::string& cell : cells) table.add_cell(text::trim(cell));
    }
  }
}

Table read_table(std::string bytes, const HeaderScore& header_score) {
  if (bytes.starts_with("PK\x03\x04")) return read_xlsx(std::move(bytes), header_score);
  if (bytes.starts_with("\xd0\xcf\x11\xe0"))
    throw Error(Error::Kind::invalid,
                "this is an old .xls workbook, or one with a password; save it as .xlsx or CSV");
  const text::Decoded decoded = text::decode(std::move(bytes));
  if (decoded.text.contains('\0')) {
    throw Error(Error::Kind::invalid,
                "the file is not text, or is UTF-16 with no byte-order mark; save it as UTF-8 CSV, xlsx, "
                "GeoJSON or JSON Lines");
  }
  const std::string_view content = text::trim(decoded.text);
  if (content.empty()) throw Error(Error::Kind::invalid, "the file is empty");
  // JSON under a comment is still JSON, and should be refused as such.
  const std::string_view second_line = content.substr(content.find('\n') + 1);
  const bool is_json = content.starts_with('{') || second_line.starts_with("{\"") ||
                       second_line.starts_with("{\n") || (content.starts_with('[') && content.ends_with(']'));
  Table table = is_json ? read_json(decoded.text) : read_delimited(decoded.text, header_score);
  table.description += ", " + decoded.encoding;
  return table;
}

std::string read_file(const std::string& path, const FileLimit& limit) {
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  std::istream& in = path == "-" ? std::cin : file;
  std::string bytes;
  if (std::filesystem::is_regular_file(path)) {
    if (std::filesystem::file_size(path) > limit.bytes) refuse_size(limit);
    bytes.reserve(std::filesystem::file_size(path));
  }
  for (char block[1 << 16]; in;) {
    bytes.append(block, static_cast<std::size_t>(in.read(block, sizeof block).gcount()));
    if (bytes.size() > limit.bytes) refuse_size(limit);
  }
  if (!in.eof())
    throw Error(Error::Kind::not_found, fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  return bytes;
}

}  // namespace cerca::files
