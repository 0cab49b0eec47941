// A schedule reads back from its plainest spelling, and the index's mask has every hour in which it is open.
#include <fmt/format.h>

#include "fuzzer.h"
#include "hours/schedule.h"

namespace cerca::fuzz {
namespace {

using namespace std::chrono_literals;

std::string spelled(std::string_view day, const std::vector<hours::Span>& spans) {
  std::string text = fmt::format("{} {}", day, spans.empty() ? "off," : "");
  for (const auto [begin, end] : spans)
    text += fmt::format("{}:{:02}-{}:{:02},", begin / 1h, begin % 1h / 1min, end / 1h, end % 1h / 1min);
  text.back() = ';';
  return text;
}

std::string spelled(const hours::Schedule& schedule) {
  std::string text = schedule.holidays ? spelled("PH", *schedule.holidays) : "";
  for (std::size_t day = 0; const char* name : {"Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"})
    text += spelled(name, schedule.weekdays[day++]);
  return text;
}

void check(std::string_view input) {
  const auto schedule = accepted([&] { return hours::parse_schedule(input); });
  if (!schedule) return;
  const std::string plain = spelled(*schedule);
  require(spelled(hours::parse_schedule(plain)) == plain, plain);

  static const text::TimeZone zone = text::TimeZone::named("UTC").value();
  constexpr auto kMonday = 2026y / 11 / 30;
  const std::chrono::local_days holidays[] = {std::chrono::local_days(kMonday) + std::chrono::days(2)};
  const hours::WeekMask mask = hours::possible_hours(*schedule);
  for (std::size_t hour = 0; hour < 168; ++hour) {
    if ((mask[hour / 32] >> hour % 32 & 1) != 0) continue;
    for (const auto minute : {0min, 59min}) {
      const Time at = std::chrono::sys_days(kMonday) + std::chrono::hours(hour) + minute;
      require(state_at(*schedule, {at, zone, holidays, 0h}) != hours::State::open, plain);
    }
  }
}

}  // namespace

Fuzzer hours_fuzzer() {
  return {"hours",
          check,
          {"24/7", "off", "Mo-Fr 08:00-12:00,14:00-18:00; Sa 8:00–12:00 open", "Su 20:00-04:00, PH closed",
           "Sa-Tu,Th,PH 23:59-48:00", "Mo sunrise-sunset", "2027 Jan week 1 \"call\""}};
}

}  // namespace cerca::fuzz
