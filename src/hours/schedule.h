#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "text/time.h"

namespace cerca::hours {

// From the day's midnight. An overnight span ends after 24 hours.
struct Span {
  std::chrono::minutes begin;
  std::chrono::minutes end;
};

struct Schedule {
  std::array<std::vector<Span>, 7> weekdays;  // Monday first.
  std::optional<std::vector<Span>> holidays;  // Absent: a holiday is like any other day.
};

// The common part of OpenStreetMap's opening_hours. Throws, naming what it cannot read.
Schedule parse_schedule(std::string_view text);

struct HourOfWeek {
  int weekday;  // Monday is 0.
  int hour;
};

HourOfWeek hour_of_week(text::LocalTime time);

// An instant as a market's wall clock shows it, with what is needed to tell who opens soon.
struct Moment {
  Moment(Time at, const text::TimeZone& zone, std::span<const std::chrono::local_days> sorted_holidays,
         std::chrono::milliseconds soon);

  text::LocalTime now;
  text::LocalTime horizon;
  std::span<const std::chrono::local_days> holidays;
};

enum class State { open, opens_soon, closed };

State state_at(const Schedule& schedule, const Moment& moment);

// A span of a market's wall clock, within which some stretch is wanted.
struct Window {
  text::LocalTime from;
  text::LocalTime to;
  std::chrono::minutes stretch{};
};

bool is_open_within(const Schedule& schedule, const Window& window,
                    std::span<const std::chrono::local_days> sorted_holidays);

// One bit for each hour of the week, from Monday at midnight.
using WeekMask = std::array<std::uint32_t, 6>;
inline constexpr WeekMask kAlways{~0U, ~0U, ~0U, ~0U, ~0U, ~0U};

// The hours in some part of which the schedule can be open, holiday or not.
WeekMask possible_hours(const Schedule& schedule);
// Those that the window touches.
WeekMask hours_of(const Window& window);

}  // namespace cerca::hours
