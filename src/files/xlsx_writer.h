#pragma once

#include <span>
#include <string>

namespace cerca::files {

// A workbook of one sheet. Every cell is text, so none is ever a formula and no digit is lost.
class XlsxWriter {
 public:
  XlsxWriter();

  void add_row(std::span<const std::string> cells);
  // The file's bytes.
  std::string finish();

 private:
  std::string sheet_;
  std::size_t rows_ = 0;
};

}  // namespace cerca::files
