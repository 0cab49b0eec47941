#include "support.h"
#include "text/time.h"

namespace cerca::test {
namespace {

class Hours : public Marketplace {
 protected:
  double availability(const std::string& hours, const char* time) {
    Provider provider = plumber("p");
    provider.hours = hours;
    put(provider);
    const Time at = text::parse_time(time, "at");
    const double value = engine.search({.near = kUser, .at = at, .explain = true})
                             .results.at(0)
                             .explanation->signals.availability;
    EXPECT_EQ(found({.near = kUser, .at = at, .available = true}).size(), value == 1 ? 1U : 0U);
    return value;
  }
};

TEST_F(Hours, OpenSoonOrClosed) {
  const std::string hours = "Mo-Fr 08:00-12:00,14:00-18:00; Sa 08:00-12:00";
  EXPECT_EQ(availability(hours, "2026-12-01T08:00-05:00"), 1);
  EXPECT_EQ(availability(hours, "2026-12-01T12:00-05:00"), 0.5);
  EXPECT_EQ(availability(hours, "2026-12-01T17:59:59-05:00"), 1);
  EXPECT_EQ(availability(hours, "2026-12-06T07:59-05:00"), 0);
  EXPECT_EQ(availability(hours, "2026-12-06T08:00-05:00"), 0.5);
}

TEST_F(Hours, AnOvernightSpanRunsIntoTheNextDay) {
  EXPECT_EQ(availability("Sa 20:00-04:00", "2026-12-06T07:00Z"), 1);
  EXPECT_EQ(availability("Sa 20:00-04:00", "2026-12-06T09:00Z"), 0);
  EXPECT_EQ(availability("Su 22:00-26:00", "2026-12-07T01:00-05:00"), 1);
}

TEST_F(Hours, RulesReplaceOrAdd) {
  const char* tuesday = "2026-12-01T10:00-05:00";
  for (const char* open : {"24/7", "Tu", "9:00-11:00", "sa-tu 00:00-24:00", "Mo,Tu 10:00-11:00;",
                           "Mo-Fr 09:00-11:00, Tu 15:00-16:00", "Mo - Fr 09:00 – 11:00"}) {
    EXPECT_EQ(availability(open, tuesday), 1) << open;
  }
  for (const char* later : {"24/7; Tu off", "Mo-Fr 09:00-11:00; Tu 15:00-16:00", "We-Mo"})
    EXPECT_EQ(availability(later, tuesday), 0.5) << later;
  EXPECT_EQ(availability("off", tuesday), 0);
}

TEST_F(Hours, Holidays) {
  configure(R"({"market": {"holidays": ["2026-12-08"]}})");
  EXPECT_EQ(availability("Mo-Fr 08:00-18:00", "2026-12-08T10:00-05:00"), 1);
  EXPECT_EQ(availability("Mo-Fr 08:00-18:00; PH off", "2026-12-08T10:00-05:00"), 0.5);
  EXPECT_EQ(availability("Mo-Fr 08:00-18:00; PH off", "2026-12-07T19:00-05:00"), 0);
  EXPECT_EQ(availability("Su,PH 09:00-12:00", "2026-12-08T10:00-05:00"), 1);
}

TEST_F(Hours, FollowTheClockThroughDaylightSaving) {
  configure(R"({"market": {"time_zone": "America/New_York"}})");
  EXPECT_EQ(availability("09:00-10:00", "2026-03-07T14:30Z"), 1);
  EXPECT_EQ(availability("09:00-10:00", "2026-03-08T13:30Z"), 1);
  // The night of 8 March has 23 hours, and that of 1 November 25.
  EXPECT_EQ(availability("Su 09:00-10:00", "2026-03-07T08:30-05:00"), 0.5);
  EXPECT_EQ(availability("Su 09:00-10:00", "2026-10-31T09:30-04:00"), 0);
}

TEST_F(Hours, OtherSyntaxIsRefusedByName) {
  const std::pair<const char*, const char*> cases[] = {{"sunrise-sunset", "times by the sun"},
                                                       {"Jan-Mar Mo 08:00-09:00", "months and dates"},
                                                       {"week 1-9 Mo", "week numbers"},
                                                       {"Mo[1] 08:00-09:00", "nth weekday"},
                                                       {"Mo 08:00+", "open-ended"},
                                                       {"Mo 08:00-09:00 \"call\"", "comments"},
                                                       {"SH off", "school holidays"},
                                                       {"2027 Mo", "years"},
                                                       {"Mo 12:00-13:00 off", "part of a day"},
                                                       {"Lunes a viernes", "cannot be read at \"lunes"},
                                                       {"Mo 25:00-26:00", "cannot be read"},
                                                       {"Mo 08:00-", "ends too soon"},
                                                       {";", "cannot be read"}};
  for (const auto& [hours, cause] : cases) EXPECT_REFUSED(availability(hours, "2026-12-01T10:00Z"), cause);
}

}  // namespace
}  // namespace cerca::test
