#include "engine/trusted_time.h"

namespace cerca::engine {
namespace {

using std::chrono::days;
using store::Kind;

constexpr days kLongestStep{2};
constexpr days kLeapDoubtedFor{7};

ClockRecord load_clock(store::Store& store) {
  if (const auto record = load<ClockRecord>(store, Kind::setting, kClockKey)) return *record;
  // The nearest that a store without one has to when it was last in use.
  return {load<PriorsRecord>(store, Kind::setting, kPriorsKey).value().stepped_at};
}

ClockRecord advanced(ClockRecord clock, Time now) {
  if (const auto step = abs(now - clock.trusted); step <= kLongestStep)
    return {step < days(1) ? clock.trusted : now};
  if (clock.leapt_to && now >= *clock.leapt_to + kLeapDoubtedFor) {
    const bool has_leapt_again = now > *clock.leapt_to + kLeapDoubtedFor + kLongestStep;
    return has_leapt_again ? ClockRecord{*clock.leapt_to, now} : ClockRecord{now};
  }
  return {clock.trusted, std::min(now, clock.leapt_to.value_or(now))};
}

}  // namespace

Time trusted_time(store::Store& store, Time now) {
  const ClockRecord clock = advanced(load_clock(store), now);
  return clock.leapt_to ? std::min(now, clock.trusted) : now;
}

bool has_clock_leapt_back(store::Store& store, Time now) {
  const ClockRecord clock = advanced(load_clock(store), now);
  return clock.leapt_to && now < clock.trusted;
}

bool is_trusted_time_due(store::Store& store, Time now) {
  const ClockRecord clock = load_clock(store);
  return advanced(clock, now) != clock;
}

void advance_trusted_time(Session& session) {
  save(session.store, Kind::setting, kClockKey, advanced(load_clock(session.store), session.now));
}

}  // namespace cerca::engine
