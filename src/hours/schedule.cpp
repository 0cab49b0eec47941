#include "hours/schedule.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

namespace cerca::hours {
namespace {

using std::chrono::days;
using std::chrono::local_days;

int weekday_of(local_days day) { return static_cast<int>(std::chrono::weekday(day).iso_encoding()) - 1; }

const std::vector<Span>& spans_of(const Schedule& schedule, local_days day,
                                  std::span<const local_days> holidays) {
  const bool is_holiday = schedule.holidays && std::ranges::binary_search(holidays, day);
  return is_holiday ? *schedule.holidays : schedule.weekdays[weekday_of(day)];
}

void mark_hour(std::int64_t hour_of_week, WeekMask& mask) {
  const std::int64_t bit = hour_of_week % 168;
  mask[bit / 32] |= 1U << (bit % 32);
}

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
    for (const Span& span : spans_of(schedule, day, moment.holidays)) {
      if (day + span.begin > moment.now) {
        if (day + span.begin <= moment.horizon) state = State::opens_soon;
      } else if (moment.now < day + span.end) {
        return State::open;
      }
    }
  }
  return state;
}

bool is_open_within(const Schedule& schedule, const Window& window,
                    std::span<const local_days> sorted_holidays) {
  using text::LocalTime;
  boost::container::small_vector<std::pair<LocalTime, LocalTime>, 8> spans;
  for (local_days day = floor<days>(window.from) - days(1); day < window.to; ++day) {
    for (const Span& span : spans_of(schedule, day, sorted_holidays))
      spans.emplace_back(std::max<LocalTime>(day + span.begin, window.from),
                         std::min<LocalTime>(day + span.end, window.to));
  }
  std::ranges::sort(spans);
  // Spans that touch, as at midnight, are one stretch.
  LocalTime opened = window.from;
  LocalTime closes = window.from;
  for (const auto& [begin, end] : spans) {
    if (begin > closes) opened = begin;
    closes = std::max(closes, end);
    if (closes - opened >= window.stretch) return true;
  }
  return false;
}

WeekMask hours_of(const Window& window) {
  WeekMask mask{};
  for (auto hour = floor<std::chrono::hours>(window.from); hour < window.to; ++hour) {
    const HourOfWeek touched = hour_of_week(hour);
    mark_hour(touched.weekday * 24 + touched.hour, mask);
  }
  return mask;
}

WeekMask possible_hours(const Schedule& schedule) {
  WeekMask mask{};
  const auto mark = [&](std::int64_t day, const std::vector<Span>& spans) {
    for (const Span& span : spans) {
      for (std::int64_t hour = span.begin.count() / 60; hour * 60 < span.end.count(); ++hour)
        mark_hour(day * 24 + hour, mask);
    }
  };
  for (int day = 0; day < 7; ++day) {
    mark(day, schedule.weekdays[day]);
    if (schedule.holidays) mark(day, *schedule.holidays);
  }
  return mask;
}

}  // namespace cerca::hours
