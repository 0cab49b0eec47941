#include "text/check.h"

#include <fmt/format.h>

#include <algorithm>

#include "cerca/error.h"
#include "text/fold.h"
#include "text/time.h"

namespace cerca::text {

void check_range(std::string_view field, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw Error("out_of_range", {{"field", field}, {"least", least}, {"most", most}, {"value", value}});
}

void check_text(std::string_view field, std::string_view value, std::size_t most_bytes) {
  if (value.size() > most_bytes) {
    throw Error("too_long", {{"field", field}, {"bytes", value.size()}, {"limit", most_bytes}});
  }
  if (!is_utf8(value)) throw Error("not_utf8", {{"field", field}});
  if (value.contains('\0')) throw Error("null_character", {{"field", field}});
}

void check_id(std::string_view field, std::string_view value) {
  if (value.empty()) throw Error("required", {{"field", field}});
  check_text(field, value, kMaxNameBytes);
  if (trim(value) != value || std::ranges::any_of(value, is_control)) {
    throw Error("bad_id", {{"field", field}});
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
    throw Error("time_out_of_range", {{"field", field}});
  }
}

void check_past_time(std::string_view field, Time time, Time now) {
  check_time(field, time);
  if (time > now + std::chrono::days(1))
    throw Error("time_in_future", {{"field", field}, {"time", format_time(time)}});
}

void refuse_unknown_provider(const std::string& field, std::string_view id) {
  throw Error("unknown_provider", {{"field", field}, {"id", id}});
}

}  // namespace cerca::text
