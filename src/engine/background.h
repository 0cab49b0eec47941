#pragma once

#include <sched.h>

namespace cerca::engine {

// A thread that calls this does not take the core from a search each time it is woken. Work then also piles
// up for it, and is done in larger batches.
inline void yield_to_searches() {
  const sched_param none{};
  sched_setscheduler(0, SCHED_BATCH, &none);
}

}  // namespace cerca::engine
