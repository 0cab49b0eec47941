#include <cpl_csv.h>
#include <cpl_string.h>
#include <fmt/format.h>

#include <memory>

#include "cerca/error.h"
#include "files/gdal.h"
#include "files/table.h"

namespace cerca::files {
namespace {

RowSource rows_of(const MemoryFile& file, char separator) {
  constexpr std::size_t kMaxLineBytes = 10'000'000;
  const std::shared_ptr<VSILFILE> in(VSIFOpenL(file.path(), "rb"), VSIFCloseL);
  return [in, separator = std::string(1, separator), count = 0UZ](std::vector<std::string>& cells,
                                                                  std::size_t& number) mutable {
    CPLErrorReset();
    const CPLStringList row(
        CSVReadParseLine3L(in.get(), kMaxLineBytes, separator.c_str(), true, false, false, false));
    if (row.List() == nullptr) return false;
    number = ++count;
    cells.resize(static_cast<std::size_t>(row.size()));
    std::ranges::copy(std::span(row.List(), cells.size()), cells.begin());
    return true;
  };
}

}  // namespace

Table read_delimited(std::string_view text, const HeaderScore& header_score) {
  constexpr std::size_t kBytesSearched = 1 << 20;
  const MemoryFile start(text.substr(0, kBytesSearched), "start.csv");
  FoundHeader header;
  char separator = ',';
  for (const char candidate : {',', ';', '\t', '|'}) {
    if (const FoundHeader found = find_header(rows_of(start, candidate), header_score); found.beats(header)) {
      header = found;
      separator = candidate;
    }
  }

  Table table;
  table.separator = separator;
  table.description = separator == '\t' ? "TSV" : fmt::format("CSV separated by \"{}\"", separator);
  const MemoryFile whole(text, "whole.csv");
  const RowSource next = rows_of(whole, separator);
  std::size_t last = 0;
  fill_table([&](std::vector<std::string>& cells,
                 std::size_t& number) { return next(cells, number) && (last = number) > 0; },
             header, table);
  if (CPLGetLastErrorType() >= CE_Failure) {
    throw Error(Error::Kind::invalid,
                fmt::format("row {} opens a quote that never closes, or is over 10 MB long", last + 1));
  }
  return table;
}

}  // namespace cerca::files
