#include "schema/currency.h"

#include <fmt/format.h>

#include <algorithm>

#include "cerca/error.h"
#include "text/fold.h"
#include "text/locale.h"

namespace cerca::schema {
namespace {

// Folded, and with $ as a word of its own.
std::vector<std::string> words_of(std::string_view text, std::string_view gaps = " .") {
  std::string spaced;
  for (const char c : text::fold(text)) spaced += c == '$' ? " $ " : std::string(1, c);
  const std::vector<std::string_view> words = text::split(spaced, gaps);
  return {words.begin(), words.end()};
}

bool is_money(std::string word) {
  static const std::vector<std::string_view> marks =
      text::split("$ € £ ¥ s/ us mx r pesos dolares dollars euros soles reales", " ");
  if (std::ranges::contains(marks, word)) return true;
  for (char& c : word) c = text::is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return text::is_currency(word);
}

}  // namespace

Currency::Currency(std::string code, const std::string& locale) : code_(std::move(code)) {
  for (const std::string& language : {locale, std::string("es"), std::string("en")}) {
    for (const std::string& name : text::currency_names(code_, language)) words_.append_range(words_of(name));
  }
}

bool Currency::is_named_by(std::string_view text) const {
  return text.empty() || std::ranges::all_of(words_of(text), [&](const std::string& word) {
           return std::ranges::contains(words_, word);
         });
}

void Currency::require_named_by(std::string_view text) const {
  refuse_if_another(text);
  if (!is_named_by(text)) throw Error("not_currency");
}

void Currency::refuse_if_another(std::string_view text) const {
  for (const std::string& word : words_of(text, " .,()[]_")) {
    if (std::ranges::contains(words_, word) || !is_money(word)) continue;
    throw Error("foreign_currency", {{"currency", code_}});
  }
}

}  // namespace cerca::schema
