#pragma once

#include "engine/session.h"

namespace cerca::engine {

// Whether `step_priors` has anything to do.
bool are_priors_due(store::Store& store, const config::Config& config, Time now);

// Takes one step for each period that has ended since the last. The count is stored with the step, so no
// restart or second writer repeats one.
void step_priors(Session& session);

// After a bulk load: sets the priors at once, if this is the first that leaves enough ratings.
bool set_priors_after_load(Session& session);

PriorsReport report_priors(store::Store& store);

}  // namespace cerca::engine
