#pragma once

#include <sched.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace cerca::engine {

// A thread that calls this does not take the core from a search each time it is woken. Work then also piles
// up for it, and is done in larger batches.
inline void yield_to_searches() {
  const sched_param none{};
  sched_setscheduler(0, SCHED_BATCH, &none);
}

// False if it was cut short.
inline bool sleep_for(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
}

}  // namespace cerca::engine
