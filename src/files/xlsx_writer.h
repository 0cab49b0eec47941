#pragma once

#include <memory>
#include <span>
#include <string>

#include "files/gdal.h"

namespace cerca::files {

// A workbook of one sheet. Every cell is text, so none is ever a formula and no digit is lost. GDAL's own
// driver holds every row in memory and takes three times as long, so it is asked only for the zip.
class XlsxWriter {
 public:
  XlsxWriter();

  void add_row(std::span<const std::string> cells);
  // The file's bytes, for as long as the writer lives.
  std::string_view finish();

 private:
  void start_part(const char* name);
  void write(std::string_view bytes);

  MemoryFile file_{{}, "book.xlsx"};
  std::unique_ptr<void, void (*)(void*)> zip_;
  std::size_t rows_ = 0;
};

}  // namespace cerca::files
