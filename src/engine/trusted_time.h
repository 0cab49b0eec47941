#pragma once

#include "engine/session.h"

// The time that the log ages by. It is the clock's, unless that has leapt since the store was last in
// use. A wrong clock would empty the log, so a leap is believed only once it has lasted a week.
namespace cerca::engine {

// Never later than `now`.
Time trusted_time(store::Store& store, Time now);
bool has_clock_leapt_back(store::Store& store, Time now);

// Whether `advance_trusted_time` has anything to write, as it does once a day.
bool is_trusted_time_due(store::Store& store, Time now);
void advance_trusted_time(Session& session);

}  // namespace cerca::engine
