#include "hours/schedule.h"

#include <algorithm>

namespace cerca::hours {
namespace {

using std::chrono::days;
using std::chrono::local_days;

int weekday_of(local_days day) { return static_cast<int>(std::chrono::weekday(day).iso_encoding()) - 1; }

}  // namespace

Moment::Moment(Time at, const text::TimeZone& zone, std::span<const local_days> sorted_holidays,
               std::chrono::milliseconds soon)
    : now(zone.to_local(at)), horizon(zone.to_local(at + soon)), holidays(sorted_holidays) {}

HourOfWeek hour_of_week(text::LocalTime time) {
  const local_days today = floor<days>(time);
  return {weekday_of(today), static_cast<int>(floor<std::chrono::hours>(time - today).count())};
}

State state_at(const Schedule& schedule, const Moment& moment) {
  State state = State::closed;
  const local_days today = floor<days>(moment.now);
  // Yesterday's overnight span may still be running.
  for (local_days day = today - days(1); day <= today || (day <= moment.horizon && state == State::closed);
       ++day) {
    const bool holiday = schedule.holidays && std::ranges::binary_search(moment.holidays, day);
    for (const Span& span : holiday ? *schedule.holidays : schedule.weekdays[weekday_of(day)]) {
      if (day + span.begin > moment.now) {
        if (day + span.begin <= moment.horizon) state = State::opens_soon;
      } else if (moment.now < day + span.end) {
        return State::open;
      }
    }
  }
  return state;
}

WeekMask possible_hours(const Schedule& schedule) {
  WeekMask mask{};
  const auto mark = [&](std::int64_t day, const std::vector<Span>& spans) {
    for (const Span& span : spans) {
      for (std::int64_t hour = span.begin.count() / 60; hour * 60 < span.end.count(); ++hour) {
        const std::int64_t bit = (day * 24 + hour) % 168;
        mask[bit / 32] |= 1U << (bit % 32);
      }
    }
  };
  for (int day = 0; day < 7; ++day) {
    mark(day, schedule.weekdays[day]);
    if (schedule.holidays) mark(day, *schedule.holidays);
  }
  return mask;
}

}  // namespace cerca::hours
