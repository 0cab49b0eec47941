#include "files/xlsx_text.h"

#include <fmt/format.h>

#include <boost/nowide/utf/utf.hpp>
#include <charconv>
#include <optional>

namespace cerca::files {
namespace {

constexpr std::size_t kEscapeBytes = 7;

std::optional<char32_t> escape_at_start(std::string_view text) {
  if (text.size() < kEscapeBytes || !text.starts_with("_x") || text[6] != '_') return {};
  unsigned code = 0;
  const bool is_hex = std::from_chars(&text[2], &text[6], code, 16).ptr == &text[6];
  if (!is_hex || code == 0 || !boost::nowide::utf::is_valid_codepoint(code)) return {};
  return code;
}

}  // namespace

void append_xlsx_text(std::string& xml, std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto byte = static_cast<unsigned char>(text[0]);
    if (byte == '<' || byte == '>' || byte == '&') {
      xml += byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : "&amp;";
    } else if ((byte < ' ' && byte != '\n' && byte != '\t') || text.starts_with("_x")) {
      xml += fmt::format("_x{:04X}_", byte);
    } else if (text.starts_with("\ufffe") || text.starts_with("\uffff")) {
      xml += text.starts_with("\ufffe") ? "_xFFFE_" : "_xFFFF_";
      text.remove_prefix(2);
    } else {
      xml += text[0];
    }
  }
}

void unescape_xlsx_text(std::string& text) {
  if (!text.contains("_x")) return;
  std::string plain;
  for (std::string_view rest = text; !rest.empty();) {
    const std::optional<char32_t> code = escape_at_start(rest);
    if (code) {
      boost::nowide::utf::utf_traits<char>::encode(*code, std::back_inserter(plain));
    } else {
      plain += rest[0];
    }
    rest.remove_prefix(code ? kEscapeBytes : 1);
  }
  text = std::move(plain);
}

}  // namespace cerca::files
