#pragma once

#include <string>
#include <string_view>

// A workbook writes what XML cannot hold, such as a carriage return, as _x000D_.
namespace cerca::files {

// As XML's text.
void append_xlsx_text(std::string& xml, std::string_view text);
// From what an XML parser gives.
void unescape_xlsx_text(std::string& text);

}  // namespace cerca::files
