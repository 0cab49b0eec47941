#include "schema/dates.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cerca/error.h"
#include "schema/numbers.h"
#include "text/fold.h"
#include "text/locale.h"

namespace cerca::schema {
namespace {

using namespace std::chrono;

std::string_view take_while(std::string_view& rest, auto&& belongs) {
  const std::string_view taken(rest.begin(), std::ranges::find_if_not(rest, belongs));
  rest.remove_prefix(taken.size());
  return taken;
}

int to_int(std::string_view digits) {
  int number = 0;
  if (digits.size() > 4 || std::from_chars(digits.begin(), digits.end(), number).ec != std::errc())
    throw Error("not_date");
  return number;
}

bool is_one_number(std::string_view text) {
  return std::ranges::count_if(text, std::not_fn(text::is_digit)) <= 1 &&
         text.find_first_not_of("0123456789.,") == std::string_view::npos;
}

text::WrittenTime from_number(double number, local_days day_zero) {
  if (number >= 20'000 && number < 80'000) return {day_zero + seconds(std::llround(number * 86400))};
  if (number >= 1e7 && number < 1e8 && number == std::floor(number)) {
    const auto digits = static_cast<int>(number);
    const year_month_day date = year(digits / 10000) / (digits / 100 % 100) / (digits % 100);
    if (date.ok()) return {local_days(date)};
  }
  if (number < 5e8 || number > 5e12 || (number > 5e9 && number < 5e11)) throw Error("not_date");
  return {text::LocalTime(milliseconds(std::llround(number < 1e10 ? number * 1000 : number))), 0min};
}

}  // namespace

struct DateStyle::Parts {
  std::vector<std::string_view> numbers;
  int month = 0;  // If it was named.
  std::string clock;
  std::string offset;
  char half_of_day = ' ';
  std::string folded;

  bool has_order_to_settle() const { return month == 0 && numbers.size() == 3 && numbers[0].size() <= 2; }
};

DateStyle::DateStyle(const config::Market& market, local_days day_zero)
    : zone_(market.time_zone),
      day_zero_(day_zero),
      locale_is_day_first_(text::writes_day_first(market.locale)) {
  for (const std::string& locale : {std::string("en"), std::string("es"), market.locale})
    months_.append_range(text::month_names(locale));
}

void DateStyle::take_word(std::string_view word, Parts& parts) const {
  static const std::vector<std::string_view> weekdays = text::split(
      "monday tuesday wednesday thursday friday saturday sunday lunes martes miercoles jueves viernes sabado "
      "domingo",
      " ");
  static const std::vector<std::string_view> links =
      text::split("a at de del h hrs la las m nd of rd st t th", " ");
  const auto is_its_start = [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); };
  if (!parts.clock.empty() && (word == "a" || word == "am" || word == "p" || word == "pm")) {
    parts.half_of_day = word[0];
  } else if (word == "z" || word == "utc" || word == "gmt") {
    parts.offset = "Z";
  } else if (const auto month = std::ranges::find_if(months_, is_its_start); month != months_.end()) {
    // The last one wins: "mar" may first have been Tuesday.
    parts.month = static_cast<int>(month - months_.begin()) % 12 + 1;
  } else if (!std::ranges::contains(links, word) && std::ranges::none_of(weekdays, is_its_start)) {
    throw Error("not_date");
  }
}

DateStyle::Parts DateStyle::take_apart(std::string_view text) const {
  Parts parts;
  parts.folded.reserve(64);  // Not in the object itself, so that views into it survive a move.
  parts.folded += text::fold(text.substr(0, 100));
  const auto is_clock = [](char c) { return text::is_digit(c) || c == ':' || c == '.'; };
  for (std::string_view rest = parts.folded; !rest.empty();) {
    const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
    const bool is_signed = rest[0] == '+' || rest[0] == '-';
    if (is_signed && !parts.clock.empty() && parts.numbers.size() + (parts.month > 0 ? 1 : 0) == 3) {
      parts.offset = rest[0];
      rest.remove_prefix(1);
      const std::string_view size = take_while(rest, is_clock);
      parts.offset.append(size.size() == 1 || size.find(':') == 1 ? "0" : "").append(size);
    } else if (digits > 0 && rest.substr(digits).starts_with(':')) {
      parts.clock = std::string(digits == 1 ? "0" : "").append(take_while(rest, is_clock));
    } else if (digits > 0) {
      parts.numbers.push_back(take_while(rest, text::is_digit));
    } else if (text::is_lower(rest[0])) {
      take_word(take_while(rest, text::is_lower), parts);
    } else {
      rest.remove_prefix(1);
    }
  }
  if (parts.numbers.size() == 3) parts.month = 0;
  if (parts.numbers.size() != (parts.month > 0 ? 2 : 3)) throw Error("not_date");
  return parts;
}

void DateStyle::observe(std::string_view text) {
  // Whatever starts with its year, or is one number, has no order to settle.
  if (std::ranges::all_of(text.substr(0, 4), text::is_digit)) return;
  try {
    const Parts parts = take_apart(text);
    if (!parts.has_order_to_settle()) return;
    const int first = to_int(parts.numbers[0]);
    const int second = to_int(parts.numbers[1]);
    saw_day_first_ = saw_day_first_ || (first > 12 && first <= 31 && second <= 12);
    saw_month_first_ = saw_month_first_ || (second > 12 && second <= 31 && first <= 12);
    saw_either_ = saw_either_ || (first <= 12 && second <= 12 && first != second);
  } catch (const Error&) {
    return;  // `read` will report it.
  }
}

year_month_day DateStyle::date_of(const Parts& parts) const {
  const auto& numbers = parts.numbers;
  const bool year_first = numbers[0].size() == 4;
  const std::string_view year_digits = year_first ? numbers.front() : numbers.back();
  if (year_digits.size() != 2 && year_digits.size() != 4) throw Error("not_date");
  int y = to_int(year_digits);
  if (year_digits.size() == 2) y += y < 70 ? 2000 : 1900;
  int m = parts.month > 0 ? parts.month : to_int(numbers[1]);
  int d = to_int(year_first ? numbers.back() : numbers.front());
  if (parts.has_order_to_settle()) {
    if (saw_day_first_ && saw_month_first_ && d <= 12 && m <= 12 && d != m) throw Error("ambiguous_date");
    const bool day_first = saw_day_first_ != saw_month_first_ ? saw_day_first_ : locale_is_day_first_;
    if (m > 12 || (d <= 12 && !day_first)) std::swap(d, m);
  }
  if (m > 12 || d > 31 || !(year(y) / m / d).ok()) throw Error("no_such_day");
  return year(y) / m / d;
}

Time DateStyle::read(double number) const { return zone_.to_utc(from_number(number, day_zero_)); }

Time DateStyle::read(std::string_view text) const {
  if (text.empty()) throw Error("empty");
  if (const auto iso = text::parse_iso_time(text)) return zone_.to_utc(*iso);
  if (is_one_number(text)) return read(read_measure(text));
  const Parts parts = take_apart(text);
  auto time =
      text::parse_iso_time("1970-01-01T" + (parts.clock.empty() ? "00:00" : parts.clock) + parts.offset);
  if (!time) throw Error("bad_time_of_day");
  milliseconds clock = time->local.time_since_epoch();
  if (parts.half_of_day != ' ' && clock < 13h) clock = clock % 12h + (parts.half_of_day == 'p' ? 12h : 0h);
  time->local = local_days(date_of(parts)) + clock;
  return zone_.to_utc(*time);
}

}  // namespace cerca::schema
