#include "text/check.h"

#include <fmt/format.h>

#include <algorithm>

#include "cerca/error.h"
#include "text/fold.h"
#include "text/time.h"

namespace cerca::text {

void check_range(std::string_view field, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw Error::invalid(std::string(field),
                       fmt::format("must be between {} and {}, not {}", least, most, value));
}

void check_text(std::string_view field, std::string_view value, std::size_t most_bytes) {
  if (value.size() > most_bytes) {
    throw Error::invalid(std::string(field),
                         fmt::format("is {} bytes long, and the limit is {}", value.size(), most_bytes));
  }
  if (!is_utf8(value) || value.contains('\0')) throw Error::invalid(std::string(field), "is not UTF-8 text");
}

void check_id(std::string_view field, std::string_view value) {
  if (value.empty()) throw Error::invalid(std::string(field), "is required");
  check_text(field, value, kMaxNameBytes);
  if (trim(value) != value || std::ranges::any_of(value, is_control)) {
    throw Error::invalid(std::string(field),
                         "must not hold control characters, or start or end with a space");
  }
}

void check_place(Place place) {
  check_range("lat", place.lat, -90, 90);
  check_range("lon", place.lon, -180, 180);
}

void check_time(std::string_view field, Time time) {
  using namespace std::chrono;
  constexpr sys_days kFirst = 1900y / January / 1;
  constexpr sys_days kLast = 2200y / January / 1;
  if (time < kFirst || time >= kLast) {
    throw Error::invalid(std::string(field), "must be between the years 1900 and 2199");
  }
}

void check_past_time(std::string_view field, Time time, Time now) {
  check_time(field, time);
  if (time > now + std::chrono::days(1))
    throw Error::invalid(std::string(field), "is more than a day ahead of the clock: " + format_time(time));
}

void refuse_unknown_provider(const std::string& field, std::string_view id) {
  throw Error(Error::Kind::not_found, "there is no provider " + quote(id), field);
}

}  // namespace cerca::text
