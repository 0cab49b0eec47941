// A column of dates, a cell to a line. Each one in the range that fields allow reads back from its ISO form.
#include "fuzzer.h"
#include "schema/dates.h"
#include "text/check.h"
#include "text/fold.h"

namespace cerca::fuzz {
namespace {

void check(std::string_view input) {
  static const schema::DateStyle markets[] = {
      schema::DateStyle(config::defaults()->market),
      schema::DateStyle({.time_zone = text::TimeZone::named("America/New_York").value(), .locale = "en-US"})};
  const std::vector<std::string_view> cells = text::split(input, "\n");
  for (schema::DateStyle style : markets) {
    for (const std::string_view cell : cells) style.observe(cell);
    for (const std::string_view cell : cells) {
      const auto time = accepted([&] { return style.read(cell); });
      // What the API takes, a file takes for the same instant.
      if (const auto strict = accepted([&] { return text::parse_time(cell, "at"); }))
        require(time == strict, cell);
      if (!time || !accepted([&] { return text::check_time("at", *time), true; })) continue;
      const std::string written = text::format_time(*time);
      require(text::parse_time(written, "at") == *time && style.read(written) == *time, written);
    }
  }
}

}  // namespace

Fuzzer dates_fuzzer() {
  return {"dates",
          check,
          {"2026-12-01T14:00:00.123-05:00\n2026-03-08 02:30", "03/04/2026 2:30 p. m.\n13/04/26\n04/13/26",
           "martes, 1 de diciembre de 2026 a las 14:00 UTC", "Tue Dec 1st 2026 12:05 AM GMT+5",
           "46357,5\n20261201\n1796133600\n1796133600000"}};
}

}  // namespace cerca::fuzz
