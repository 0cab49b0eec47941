#pragma once

#include <string>

#include "files/table.h"

namespace cerca::files {

// A workbook of one sheet. Every cell is text, so none is ever a formula and no digit is lost.
std::string write_xlsx(const Table& table);

}  // namespace cerca::files
