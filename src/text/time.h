#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cerca/provider.h"

namespace cerca::text {

using LocalTime = std::chrono::local_time<std::chrono::milliseconds>;

Time now();

// A time as it was written: what the wall clock said and, perhaps, how far that was ahead of UTC.
struct WrittenTime {
  LocalTime local;
  std::optional<std::chrono::minutes> offset;
};

// "2026-12-01", optionally with "T14:00", seconds, a fraction and "Z" or "-05:00".
std::optional<WrittenTime> parse_iso_time(std::string_view text);

// An ISO 8601 time that has a zone. Throws, naming `field`.
Time parse_time(std::string_view text, const std::string& field);

// ISO 8601 in UTC, with milliseconds only where there are some.
std::string format_time(Time time);

// An IANA zone from ICU's own tables, so that the machine's settings never matter.
class TimeZone {
 public:
  static std::optional<TimeZone> named(const std::string& name);
  TimeZone() = default;

  const std::string& name() const { return name_; }
  bool operator==(const TimeZone& other) const { return name_ == other.name_; }
  LocalTime to_local(Time time) const;
  Time to_utc(WrittenTime time) const;

 private:
  struct Rules;
  std::string name_;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace cerca::text
