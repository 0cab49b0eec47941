#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cerca/error.h"
#include "schema/dates.h"

// Providers in the files that people keep. Every format is first read into a Table of text, so that columns,
// numbers and dates are understood in one place.
namespace cerca::files {

inline constexpr std::size_t kMaxColumns = 2000;
inline constexpr std::size_t kMaxRowBytes = 10'000'000;

class Table {
 public:
  enum class Format { delimited, xlsx, json };

  // `number` is the row as its owner would count it.
  void add_row(std::size_t number) { rows_.push_back({ends_.size(), number}); }
  // `is_json` marks a JSON number, boolean, list or object, as opposed to text.
  void add_cell(std::string_view text, bool is_json = false);
  // A record that lacks a key, or a line that stops early, says nothing of a field; an empty cell clears it.
  void add_absent_cell() { add_cell(kAbsent); }

  std::size_t size() const { return rows_.size(); }
  std::size_t number(std::size_t row) const { return rows_[row].number; }
  std::size_t width(std::size_t row) const {
    return (row + 1 < size() ? rows_[row + 1].first_cell : ends_.size()) - rows_[row].first_cell;
  }
  std::optional<std::string_view> cell(std::size_t row, std::size_t column) const;
  // Of a cell that is there.
  bool is_json(std::size_t row, std::size_t column) const {
    return format == Format::json && is_json_[rows_[row].first_cell + column];
  }

  Format format{};
  char separator = ',';
  std::chrono::local_days day_zero = schema::kUsualDayZero;
  std::string description;  // Such as "TSV, windows-1252".
  std::vector<std::string> header;
  std::vector<std::pair<std::size_t, Error>> unreadable_rows;  // Number and cause.
  std::vector<std::string> notices;

 private:
  static constexpr std::string_view kAbsent{"\0", 1};

  struct Row {
    std::size_t first_cell;
    std::size_t number;
  };

  std::string text_;
  std::vector<std::uint32_t> ends_;
  std::vector<bool> is_json_;  // By cell.
  std::vector<Row> rows_;
};

// How many of a row's cells are names of fields: the header is the row that has most.
using HeaderScore = std::function<std::size_t(std::span<const std::string>)>;

// CSV, TSV, xlsx, GeoJSON, JSON or JSON Lines, told apart by content.
Table read_table(std::string bytes, const HeaderScore& header_score);

// Those formats one by one.
Table read_delimited(std::string_view text, const HeaderScore& header_score);
Table read_xlsx(std::string_view bytes, const HeaderScore& header_score);
Table read_json(std::string_view text);

// Gives a sheet's next row, or false at its end.
using RowSource = std::function<bool(std::vector<std::string>& cells, std::size_t& number)>;

struct FoundHeader {
  std::size_t score = 0;
  std::size_t width = 0;
  std::size_t number = 0;

  bool beats(const FoundHeader& other) const {
    return score > other.score || (score == 0 && other.score == 0 && width > other.width);
  }
};

// Titles and notes may stand above the header.
FoundHeader find_header(const RowSource& next, const HeaderScore& header_score);

// Sees each row below the header as it was written, and says why it cannot be read, or nothing.
using RowCheck = std::function<std::optional<Error>(std::span<const std::string> cells, std::size_t number)>;

// Takes the rows below the header, without blank ones and repeats of the header.
void fill_table(const RowSource& next, const FoundHeader& header, Table& table,
                const RowCheck& fault_in = {});

// How many cells there are up to the last that has text.
std::size_t used_width(std::span<const std::string> cells);

}  // namespace cerca::files
