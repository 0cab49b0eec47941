#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

// Lets a thread that must stay responsive give up on work that turns out to be long. Code whose time grows
// with its input calls `spend`, and only while it has changed nothing, so that it can be run again elsewhere.
namespace cerca::threads {

// Not a std::exception, so that no handler of failures takes it.
struct OverWorkLimit {};

// While it lives, `spend` on this thread throws OverWorkLimit once it has been given more steps than this.
class WorkLimit {
 public:
  explicit WorkLimit(std::int64_t steps) : outer_steps_left_(std::exchange(steps_left_, steps)) {}
  WorkLimit(const WorkLimit&) = delete;
  ~WorkLimit() { steps_left_ = outer_steps_left_; }

 private:
  friend void spend(std::size_t steps);

  static inline thread_local constinit std::int64_t steps_left_ = INT64_MAX;
  std::int64_t outer_steps_left_;
};

// A step is about what it takes to judge one listing: some tens of nanoseconds.
inline void spend(std::size_t steps) {
  WorkLimit::steps_left_ -= static_cast<std::int64_t>(steps);
  if (WorkLimit::steps_left_ < 0) throw OverWorkLimit();
}

// For what is sure to be over any limit.
inline constexpr std::size_t kLongWork = 1 << 20;

}  // namespace cerca::threads
