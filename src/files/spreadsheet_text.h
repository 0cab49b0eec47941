#pragma once

#include <string>
#include <string_view>

// A spreadsheet runs a cell that starts like a formula, NULL stands for no value, and #REF! for a formula
// that failed. An apostrophe in front keeps any of them as text.
namespace cerca::files {

bool is_failed_formula(std::string_view cell);
// Whatever apostrophes it has in front.
bool reads_as_failed_formula(std::string_view text);

// Text as a cell of a CSV or TSV file: quoted if need be, and never a formula.
std::string delimited_cell(std::string_view text);

// The text of a cell, without what was put around it to keep it text: '=1 and ="007".
std::string_view text_of_delimited_cell(std::string_view cell);
std::string_view text_of_xlsx_cell(std::string_view cell);

}  // namespace cerca::files
