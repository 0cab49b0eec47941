#pragma once

#include <chrono>
#include <functional>
#include <stop_token>

// How threads wait, and take turns at a core.
namespace cerca::threads {

// A thread that calls this does not take the core from a search each time it is woken. Work then also piles
// up for it, and is done in larger batches.
void yield_to_searches();

// The same, and it gets a core only as far as other threads leave one, but for a small share.
void run_in_background();

// Without what it has spent on `for_everyone`.
std::chrono::nanoseconds cpu_time_of_this_thread();

// For work that one request happens to set off, and that its caller should not be charged for.
void for_everyone(const std::function<void()>& work);

// False if it was cut short.
bool sleep_for(std::chrono::milliseconds time, const std::stop_token& stop);

// From Linux 6.12, a thread that asks for short turns gets the core when it wakes, rather than milliseconds
// later, at the end of another's turn. Its share of the core stays the same.
void wake_promptly();

}  // namespace cerca::threads
