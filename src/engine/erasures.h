#pragma once

#include "engine/session.h"
#include "text/hash.h"

namespace cerca::engine {

// Who was erased, and when, so that an import of old messages cannot bring them back. Of each id, only a
// keyed hash is kept.
class Erasures {
 public:
  explicit Erasures(store::Store& store);

  static void add(Session& session, std::string_view user_id);
  // Whether what the user did at that time has been erased.
  bool cover(std::string_view user_id, Time at) const;

 private:
  std::string secret_;
  text::Map<Time> erased_at_;
};

}  // namespace cerca::engine
