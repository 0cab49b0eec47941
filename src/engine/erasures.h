#pragma once

#include <unordered_set>

#include "engine/session.h"
#include "text/hash.h"

namespace cerca::engine {

// Who was erased, and when, so that no import, retry or other replica can bring them back. Of each id, only a
// keyed hash is kept.
class Erasures {
 public:
  Erasures() = default;
  explicit Erasures(store::Store& store) { refresh(store); }

  // Quick if there is no new one. Returns whether there was.
  bool refresh(store::Store& store);

  static void add(Session& session, std::string_view user_id);
  // Whether what the user did at that time has been erased.
  bool cover(std::string_view user_id, Time at) const;
  // The same, without reading them all.
  static bool cover(store::Store& store, std::string_view user_id, Time at);

  // The batch without what they cover, and without the events of `searches`, to which its own erased ones
  // are added. Nothing if it has none of those.
  struct Removed {
    std::size_t records = 0;
    std::unordered_set<std::string> searches;
  };
  std::optional<std::string> applied_to(const store::LogBatch& batch, Removed& removed) const;

 private:
  std::optional<std::int64_t> count_;
  Time latest_ = Time::min();
  std::string secret_;
  text::Map<Time> erased_at_;
};

}  // namespace cerca::engine
