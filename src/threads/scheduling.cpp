#include "threads/scheduling.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <stop_token>

namespace cerca::threads {
namespace {

thread_local std::chrono::nanoseconds spent_for_everyone{};

}  // namespace

void yield_to_searches() {
  const sched_param none{};
  sched_setscheduler(0, SCHED_BATCH, &none);
}

void run_in_background() {
  yield_to_searches();
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10);  // On Linux, that is of this thread alone.
}

std::chrono::nanoseconds cpu_time_of_this_thread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec) - spent_for_everyone;
}

void for_everyone(const std::function<void()>& work) {
  const std::chrono::nanoseconds before = cpu_time_of_this_thread();
  work();
  spent_for_everyone += cpu_time_of_this_thread() - before;
}

bool sleep_for(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
}

void wake_promptly() {
  // The kernel's sched_attr, which glibc does not yet declare.
  const struct {
    std::uint32_t size = 48, policy = SCHED_OTHER;
    std::uint64_t flags = 0;
    std::int32_t nice = getpriority(PRIO_PROCESS, 0), priority = 0;
    std::uint64_t turn_ns = 300'000, deadline_ns = 0, period_ns = 0;
  } attributes;
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace cerca::threads
