#pragma once

#include "learn/history.h"

namespace cerca::learn {

// One shown result, fit to learn from.
struct Example {
  search::Shown shown;     // Without its provider's id.
  std::uint32_t position;  // From 1.
  std::uint8_t label;
};

// One search's examples, which always stay together.
struct Group {
  Time time;
  std::uint64_t serial;
  Sort sort;
  std::vector<Example> examples;

  bool has_positive() const { return std::ranges::any_of(examples, &Example::label); }
};

// The newest searches, oldest first, up to learning.max_results results. Left out are: what `exclusions`
// name; results past the tenth with nothing touched below them, which nobody may have seen; and all but the
// highest of one user's labels for one provider on one day, so that nobody clicks their way up.
std::vector<Group> collect_examples(const History& history, const config::Exclusions& exclusions);

}  // namespace cerca::learn
