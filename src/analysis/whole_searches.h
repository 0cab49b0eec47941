#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "cerca/log.h"

namespace cerca::analysis {

// The same for each page of one search.
std::uint64_t key_of_pages(const LabeledSearch& served);

// The log has a record for each page. This keeps a `State` for each search, which its later pages then find.
template <class State>
class WholeSearches {
 public:
  // A new one for a first page. Null for a later page whose first is not known.
  State* state_for(const LabeledSearch& served) {
    const std::uint64_t key = key_of_pages(served);
    if (served.impression.first_position == 1) return &(states_[key] = State());
    const auto found = states_.find(key);
    return found != states_.end() ? &found->second : nullptr;
  }

 private:
  boost::unordered_flat_map<std::uint64_t, State> states_;
};

}  // namespace cerca::analysis
