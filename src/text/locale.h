#pragma once

#include <array>
#include <string>
#include <vector>

// What ICU knows of how a locale such as "es-CO" writes things.
namespace cerca::text {

bool is_locale(const std::string& locale);
bool is_currency(const std::string& code);

char decimal_mark(const std::string& locale);
bool writes_day_first(const std::string& locale);

// Folded, January first.
std::array<std::string, 12> month_names(const std::string& locale);

// Its code, its country's codes, its symbols and its names: COP, CO, COL, $, "peso colombiano" and so on.
std::vector<std::string> currency_names(const std::string& currency, const std::string& locale);

// "$45.000". Cents are shown only for amounts under 100 that have them.
std::string format_money(double amount, const std::string& currency, const std::string& locale);

}  // namespace cerca::text
