#pragma once

#include <cstdio>
#include <cstdlib>

// Checks an invariant in every build, so that a bug stops the process before it can store or serve something
// wrong. Never use it on input. The walk through the index uses the standard assert, which only the
// sanitizers' builds keep.
#define CERCA_ASSERT(condition) \
  ((condition) ? void() : ::cerca::text::fail_assertion(#condition, __FILE__, __LINE__))

namespace cerca::text {

[[noreturn, gnu::cold]] inline void fail_assertion(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "cerca has a bug: %s is false at %s:%d\n", condition, file, line);
  std::abort();
}

}  // namespace cerca::text
