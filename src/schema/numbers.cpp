#include "schema/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "cerca/error.h"
#include "text/fold.h"

namespace cerca::schema {
namespace {

constexpr std::size_t kMaxNumberBytes = 100;

std::optional<double> plain_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && std::isfinite(number) ? std::optional(number)
                                                                            : std::nullopt;
}

std::string without(std::string_view text, std::initializer_list<std::string_view> pieces,
                    std::string_view instead = "") {
  std::string result(text);
  for (const std::string_view piece : pieces) {
    for (std::size_t at = 0; (at = result.find(piece, at)) != std::string::npos;)
      result.replace(at, piece.size(), instead);
  }
  return result;
}

constexpr std::string_view kDigits = "0123456789";

// An amount as written: "US$ " and "1,250.00", with nothing after.
struct Written {
  std::string_view before;
  std::string_view digits;
  std::string_view after;
};

Written take_apart(std::string_view text) {
  std::size_t first = text.find_first_of(kDigits);
  if (first == std::string_view::npos || text.size() > kMaxNumberBytes) return {};
  const std::size_t past = text.find_last_of(kDigits) + 1;
  if (first > 0 && (text[first - 1] == '.' || text[first - 1] == ',') &&
      (first == 1 || text[first - 2] == '$'))
    --first;
  return {text.substr(0, first), text.substr(first, past - first), text.substr(past)};
}

// The digits and marks of an amount, without its currency, spaces or apostrophes; empty if it is no amount.
std::string bare_amount(std::string_view text, const std::optional<Currency>& currency) {
  const auto [before, digits, after] = take_apart(text);
  for (const std::string_view unit : {before, after}) {
    if (currency ? !currency->is_named_by(unit) : !unit.empty()) return {};
  }
  if (digits.find_first_not_of("0123456789.,") == std::string_view::npos) return std::string(digits);
  // Gaps only ever group thousands, so "45 50" is no number.
  const std::string spaced = without(digits, {"\u00a0", "\u202f", "'", "’", "´"}, " ");
  for (std::size_t at = 0; (at = spaced.find(' ', at)) != std::string::npos; ++at) {
    if (std::min(spaced.find_first_not_of(kDigits, at + 1), spaced.size()) != at + 4) return {};
  }
  // In 1'250.000 the apostrophe marks millions, and the point thousands.
  const bool marks_millions = spaced.size() > 8 && spaced[spaced.size() - 8] == ' ' &&
                              spaced[spaced.size() - 4] == '.' && !digits.contains(' ');
  return marks_millions ? without(spaced, {" "}, ".") : without(spaced, {" "});
}

constexpr char kNoMark = ' ';
constexpr char kAmbiguous = '?';

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

// The decimal mark that an amount's own shape shows.
char evident_mark(std::string_view digits) {
  const std::size_t last = digits.find_last_of(".,");
  if (last == std::string_view::npos) return kNoMark;
  const char mark = digits[last];
  if (digits.contains(other_mark(mark))) return mark;
  if (digits.find(mark) != last) return other_mark(mark);
  const bool could_group = digits.size() - last == 4 && last >= 1 && last <= 3 && digits[0] != '0' &&
                           digits.find_first_not_of("0123456789.,") == std::string_view::npos;
  return could_group ? kAmbiguous : mark;
}

}  // namespace

double read_measure(std::string_view text) {
  if (const auto number = plain_number(text)) return *number;
  if (text.size() > kMaxNumberBytes || std::ranges::count(text, '%') > 1) throw Error("unreadable_number");
  if (text.ends_with('%')) return read_measure(text::trim(text.substr(0, text.size() - 1))) / 100;
  std::string plain =
      without(without(text.substr(text.starts_with('+') ? 1 : 0), {"−", "–"}, "-"), {","}, ".");
  if (const auto number = plain_number(plain)) return *number;
  if (std::ranges::count(plain, '.') > 1 && plain_number(without(plain, {"."}))) {
    throw Error("several_separators");
  }
  throw Error("unreadable_number");
}

double read_coordinate(std::string_view text) {
  if (const auto number = plain_number(text)) return *number;
  if (text.size() > kMaxNumberBytes) throw Error("not_coordinate");
  const std::string spaced = without(text, {"°", "º", "′", "″", "’", "”", "'", "\""}, " ");
  std::string_view rest = text::trim(spaced);
  if (rest.empty()) throw Error("unreadable_number");
  constexpr std::string_view kHemispheres = "NEneSWOswo";
  const bool leads = kHemispheres.contains(rest.front());
  const std::size_t hemisphere = kHemispheres.find(leads ? rest.front() : rest.back());
  if (hemisphere != std::string_view::npos) rest = leads ? rest.substr(1) : rest.substr(0, rest.size() - 1);
  const std::vector<std::string_view> parts = text::split(rest, " ");
  if (parts.empty() || parts.size() > 3 || (parts.size() > 1 && spaced == text))
    throw Error("not_coordinate");
  const double whole = read_measure(parts[0]);
  double degrees = std::abs(whole);
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const double sixtieths = read_measure(parts[i]);
    if (sixtieths < 0 || sixtieths >= 60) throw Error("bad_sixtieths");
    degrees += sixtieths / (i == 1 ? 60 : 3600);
  }
  return std::signbit(whole) || (hemisphere >= 4 && hemisphere != std::string_view::npos) ? -degrees
                                                                                          : degrees;
}

void AmountStyle::observe(std::string_view text) {
  if (text.find_first_of(".,") == std::string_view::npos) return;
  const std::string digits = bare_amount(text, currency_);
  const char mark = evident_mark(digits);
  saw_point_decimal_ = saw_point_decimal_ || mark == '.';
  saw_comma_decimal_ = saw_comma_decimal_ || mark == ',';
  if (const std::size_t at = digits.find(mark); at != std::string::npos && digits.size() - at > 3)
    saw_thousandths_ = true;
}

bool AmountStyle::is_decimal_mark(char mark, std::string_view digits) const {
  const bool column_says_decimal = mark == '.' ? saw_point_decimal_ : saw_comma_decimal_;
  const bool column_says_thousands = mark == '.' ? saw_comma_decimal_ : saw_point_decimal_;
  // Beside 12.5, a person may still mean thousands by 45.000, whose final zero no program would write, and by
  // a price or a count of 45.999, unless others have three decimals too.
  const bool looks_computed = !digits.ends_with('0') && (saw_thousandths_ || (!currency_ && !is_count_));
  if (column_says_decimal && !column_says_thousands && (looks_computed || mark == locale_mark_)) return true;
  const bool may_be_cell_value = may_be_typed_ && mark == '.' && !digits.ends_with('0');
  if (!column_says_decimal &&
      (column_says_thousands || is_count_ || (mark != locale_mark_ && !may_be_cell_value)))
    return false;
  throw Error("ambiguous_amount", {{"whole", without(digits, {".", ","})},
                                   {"decimal", *plain_number(without(digits, {","}, "."))}});
}

double AmountStyle::read(std::string_view text) const {
  if (text.starts_with('-') && !text.starts_with("--")) return -read(text.substr(1));
  std::string digits = bare_amount(text, currency_);
  if (digits.empty() && currency_) {
    const Written written = take_apart(text);
    for (const std::string_view unit : {written.before, written.after}) currency_->refuse_if_another(unit);
  }
  char mark = evident_mark(digits);
  if (mark == kAmbiguous) {
    const char written = digits[digits.size() - 4];
    mark = is_decimal_mark(written, digits) ? written : other_mark(written);
  }
  if (mark != kNoMark) {
    const char grouping = other_mark(mark);
    for (std::size_t at = 0; (at = digits.find(grouping, at)) != std::string::npos; digits.erase(at, 1)) {
      if (std::min(digits.find_first_of(".,", at + 1), digits.size()) != at + 4)
        throw Error("misplaced_separator");
    }
    std::ranges::replace(digits, mark, '.');
  }
  const auto number = plain_number(digits);
  if (!number) throw Error("unreadable_number");
  return *number;
}

std::string unambiguous(std::string number) {
  if (evident_mark(number) == kAmbiguous) number.push_back('0');
  return number;
}

}  // namespace cerca::schema
