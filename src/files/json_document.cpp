#include "files/json_document.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cerca/error.h"
#include "text/fold.h"

namespace cerca::files {
namespace {

// simdjson does not say where it failed, so a slower parser reads the text again, keeping nothing.
std::optional<std::size_t> offset_of_fault(std::string_view text) {
  try {
    std::ignore = nlohmann::json::parse(text, [](int depth, auto /*event*/, auto& /*value*/) {
      if (depth > json::Value::kMaxDepth) throw std::length_error("too deep");
      return false;
    });
  } catch (const nlohmann::json::parse_error& error) {
    return error.byte - 1;
  } catch (const std::exception&) {
    return std::nullopt;  // Not a matter of syntax, and simdjson's message names it.
  }
  return std::nullopt;
}

}  // namespace

json::Value parse_document(std::string_view text) {
  try {
    return json::Value::parse_json(text);
  } catch (const Error&) {
    const std::optional<std::size_t> offset = offset_of_fault(text);
    if (!offset || text::trim(text).empty()) throw;
    const std::size_t end = text.find_last_not_of(" \t\r\n") + 1;
    const std::string_view before = text.substr(0, std::min(*offset, end));
    const auto line = std::ranges::count(before, '\n') + 1;
    throw *offset >= end ? Error("json_cut_short", {{"line", line}})
                         : Error("json_breaks", {{"line", line},
                                                 {"column", before.size() - (before.rfind('\n') + 1) + 1},
                                                 {"text", text.substr(*offset, 1000)}});
  }
}

}  // namespace cerca::files
