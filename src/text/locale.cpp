#include "text/locale.h"

#include <unicode/dcfmtsym.h>
#include <unicode/dtfmtsym.h>
#include <unicode/dtptngen.h>
#include <unicode/numberformatter.h>
#include <unicode/ucurr.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>

#include "text/fold.h"

namespace cerca::text {
namespace {

icu::Locale to_icu(const std::string& locale) {
  UErrorCode status = U_ZERO_ERROR;
  return icu::Locale::forLanguageTag(locale, status);
}

std::string to_utf8(const icu::UnicodeString& text) {
  std::string result;
  return text.toUTF8String(result);
}

}  // namespace

bool is_locale(const std::string& locale) { return *to_icu(locale).getISO3Language() != '\0'; }

bool is_currency(const std::string& code) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString wide = icu::UnicodeString::fromUTF8(code);
  return code.size() == 3 &&
         ucurr_isAvailable(wide.getTerminatedBuffer(), U_DATE_MIN, U_DATE_MAX, &status) != 0;
}

char decimal_mark(const std::string& locale) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::DecimalFormatSymbols symbols(to_icu(locale), status);
  return symbols.getSymbol(icu::DecimalFormatSymbols::kDecimalSeparatorSymbol) == u"," ? ',' : '.';
}

bool writes_day_first(const std::string& locale) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::DateTimePatternGenerator> patterns(
      icu::DateTimePatternGenerator::createInstance(to_icu(locale), status));
  const icu::UnicodeString pattern = patterns->getBestPattern(u"yMd", status);
  return pattern.indexOf(u'd') < pattern.indexOf(u'M');
}

std::array<std::string, 12> month_names(const std::string& locale) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::DateFormatSymbols symbols(to_icu(locale), status);
  int count = 0;
  const icu::UnicodeString* months = symbols.getMonths(count);
  std::array<std::string, 12> names;
  std::ranges::transform(std::span(months, std::min(count, 12)), names.begin(),
                         [](const auto& month) { return fold(to_utf8(month)); });
  return names;
}

std::vector<std::string> currency_names(const std::string& currency, const std::string& locale) {
  const std::string country = currency.substr(0, 2);
  std::vector<std::string> names = {currency, country, icu::Locale("", country.c_str()).getISO3Country()};
  UErrorCode status = U_ZERO_ERROR;
  const icu::CurrencyUnit unit(currency, status);
  const icu::Locale language = to_icu(locale);
  std::int32_t size = 0;
  const auto add = [&](const char16_t* name) { names.push_back(to_utf8(icu::UnicodeString(name, size))); };
  for (const UCurrNameStyle style : {UCURR_SYMBOL_NAME, UCURR_NARROW_SYMBOL_NAME})
    add(ucurr_getName(unit.getISOCurrency(), language.getName(), style, nullptr, &size, &status));
  for (const char* count : {"one", "other"})
    add(ucurr_getPluralName(unit.getISOCurrency(), language.getName(), nullptr, count, &size, &status));
  return names;
}

std::string format_money(double amount, const std::string& currency, const std::string& locale) {
  UErrorCode status = U_ZERO_ERROR;
  const bool cents = amount < 100 && std::round(amount * 100) != std::round(amount) * 100;
  icu::UnicodeString money = icu::number::NumberFormatter::withLocale(to_icu(locale))
                                 .unit(icu::CurrencyUnit(currency, status))
                                 .precision(icu::number::Precision::fixedFraction(cents ? 2 : 0))
                                 .formatDouble(amount, status)
                                 .toString(status);
  // Price tags in Colombia say $45.000, where ICU says $ 45.000.
  return to_utf8(money.findAndReplace(u"$\u00a0", u"$"));
}

}  // namespace cerca::text
