#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cerca::files {

// Splits CSV or TSV into rows of cells, as RFC 4180 says. Lines may also end in LF or CR alone, and spaces
// may stand before an opening quote. Any other quote is part of the text.
class DelimitedRows {
 public:
  DelimitedRows(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  // A RowSource. It ends early at a quote that never closes, or a row past the limit.
  bool operator()(std::vector<std::string>& cells, std::size_t& number);
  bool has_ended_early() const { return !rest_.empty(); }

 private:
  bool read_cell(std::string_view& text, std::string& cell) const;

  std::string_view rest_;
  char separator_;
  std::size_t count_ = 0;
};

}  // namespace cerca::files
