#include "text/time.h"

#include <fmt/format.h>
#include <unicode/timezone.h>

#include "cerca/error.h"
#include "text/fold.h"

namespace cerca::text {
namespace {

using namespace std::chrono;

// Reads from the front of a text. After a failed read, `ok` stays false.
struct Scanner {
  std::string_view rest;
  bool ok = true;

  bool skip(std::string_view any_of) {
    if (rest.empty() || !any_of.contains(rest.front())) return false;
    rest.remove_prefix(1);
    return true;
  }
  void expect(std::string_view any_of) { ok = skip(any_of) && ok; }
  bool at_digit() const { return !rest.empty() && is_digit(rest.front()); }

  int number(int digits, int most) {
    int value = 0;
    for (; digits > 0 && at_digit(); --digits, rest.remove_prefix(1))
      value = value * 10 + (rest.front() - '0');
    ok = ok && digits == 0 && value <= most;
    return value;
  }
};

milliseconds read_clock(Scanner& in) {
  milliseconds clock = hours(in.number(2, 23));
  in.expect(":");
  clock += minutes(in.number(2, 59));
  if (!in.skip(":")) return clock;
  clock += seconds(in.number(2, 60));
  if (in.skip(".,")) {
    for (int unit = 100; in.at_digit(); unit /= 10) clock += milliseconds(unit * in.number(1, 9));
  }
  return clock;
}

std::optional<minutes> read_offset(Scanner& in) {
  if (in.rest.empty()) return std::nullopt;
  if (in.skip("Zz")) return minutes(0);
  in.skip(" ");
  const bool behind = in.rest.starts_with('-');
  in.expect("+-");
  minutes offset = hours(in.number(2, 18));
  if (in.skip(":") || in.at_digit()) offset += minutes(in.number(2, 59));
  return behind ? -offset : offset;
}

}  // namespace

Time now() { return floor<milliseconds>(system_clock::now()); }

std::optional<WrittenTime> parse_iso_time(std::string_view text) {
  Scanner in{text};
  const year y(in.number(4, 9999));
  in.expect("-");
  const month m(in.number(2, 12));
  in.expect("-");
  const year_month_day date(y, m, day(in.number(2, 31)));
  if (!in.ok || !date.ok()) return std::nullopt;
  WrittenTime time{local_days(date), std::nullopt};
  if (in.skip("Tt ")) {
    time.local += read_clock(in);
    time.offset = read_offset(in);
  }
  return in.ok && in.rest.empty() ? std::optional(time) : std::nullopt;
}

Time parse_time(std::string_view text, const std::string& field) {
  const auto time = parse_iso_time(text);
  if (!time || !time->offset) {
    throw Error("not_iso_time", {{"field", field}, {"value", text}});
  }
  return Time(time->local.time_since_epoch() - *time->offset);
}

std::string format_time(Time time) {
  const sys_days midnight = floor<days>(time);
  const year_month_day date(midnight);
  const hh_mm_ss clock(time - midnight);
  std::string text = fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", static_cast<int>(date.year()),
                                 static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                                 clock.hours().count(), clock.minutes().count(), clock.seconds().count());
  if (clock.subseconds() != 0ms) text += fmt::format(".{:03}", clock.subseconds().count());
  return text + 'Z';
}

struct TimeZone::Rules {
  std::unique_ptr<icu::TimeZone> zone;

  milliseconds offset(milliseconds since_epoch, bool is_local) const {
    std::int32_t standard = 0;
    std::int32_t daylight = 0;
    UErrorCode status = U_ZERO_ERROR;
    zone->getOffset(static_cast<UDate>(since_epoch.count()), static_cast<UBool>(is_local), standard, daylight,
                    status);
    return milliseconds(standard + daylight);
  }
};

std::optional<TimeZone> TimeZone::named(const std::string& name) {
  std::unique_ptr<icu::TimeZone> zone(icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(name)));
  if (*zone == icu::TimeZone::getUnknown()) return std::nullopt;
  TimeZone result;
  result.name_ = name;
  result.rules_ = std::make_shared<const Rules>(std::move(zone));
  return result;
}

LocalTime TimeZone::to_local(Time time) const {
  return LocalTime(time.time_since_epoch() + rules_->offset(time.time_since_epoch(), false));
}

Time TimeZone::to_utc(WrittenTime time) const {
  const milliseconds local = time.local.time_since_epoch();
  return Time(local - (time.offset ? *time.offset : rules_->offset(local, true)));
}

}  // namespace cerca::text
