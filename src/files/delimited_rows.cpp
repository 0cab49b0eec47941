#include "files/delimited_rows.h"

#include <algorithm>

#include "files/table.h"

namespace cerca::files {
namespace {

// Takes `text` from after an opening quote to after the closing one. False if there is none.
bool read_quoted(std::string_view& text, std::string& cell) {
  for (std::size_t quote = 0; (quote = text.find('"')) != std::string_view::npos;) {
    const bool is_doubled = text.substr(quote).starts_with("\"\"");
    cell += text.substr(0, is_doubled ? quote + 1 : quote);
    text.remove_prefix(is_doubled ? quote + 2 : quote + 1);
    if (!is_doubled) return true;
  }
  return false;
}

}  // namespace

// Leaves `text` at what ends the cell.
bool DelimitedRows::read_cell(std::string_view& text, std::string& cell) const {
  const auto until_end = [&](std::string_view from) {
    const auto ends_cell = [&](char c) { return c == separator_ || c == '\n' || c == '\r'; };
    return std::string_view(from.begin(), std::ranges::find_if(from, ends_cell));
  };
  cell.clear();
  const std::size_t indent = text.find_first_not_of(' ');
  if (indent != std::string_view::npos && text[indent] == '"') {
    std::string_view after = text.substr(indent + 1);
    const bool closes = read_quoted(after, cell);
    if (indent == 0 && !closes) return false;
    // After a space, it may be text that only starts with a quote.
    if (indent == 0 || (closes && until_end(after).find_first_not_of(' ') == std::string_view::npos)) {
      text = after;
    } else {
      cell.clear();
    }
  }
  const std::string_view plain = until_end(text);
  cell += plain;
  text.remove_prefix(plain.size());
  return true;
}

bool DelimitedRows::operator()(std::vector<std::string>& cells, std::size_t& number) {
  if (rest_.empty()) return false;
  const std::string_view most = rest_.substr(0, kMaxRowBytes);
  std::string_view text = most;
  cells.clear();
  for (std::string cell;; text.remove_prefix(1)) {
    if (!read_cell(text, cell)) return false;
    // One cell past the limit stands for all that are.
    if (cells.size() <= kMaxColumns) cells.emplace_back();
    cells.back() += cell;
    if (!text.starts_with(separator_)) break;
  }
  if (text.empty() && most.size() < rest_.size()) return false;
  rest_.remove_prefix(most.size() - text.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min(rest_.size(), 1UZ));
  number = ++count_;
  return true;
}

}  // namespace cerca::files
