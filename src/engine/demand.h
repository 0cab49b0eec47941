#pragma once

#include <future>
#include <mutex>

#include "cerca/search.h"
#include "store/store.h"

namespace cerca::engine {

// Which trades users have sought lately, and where. It is read from the log, and only while someone asks for
// it, so that no search pays for it.
class Demand {
 public:
  struct Source {
    std::function<std::unique_ptr<store::Log>()> open_log;  // Gives null if there is none.
    Time now;
    bool trusts_anyone;
  };

  // By how many distinct users sought each within the radius. It never waits long for the log.
  std::vector<Meaning> most_sought(Place near, double radius_km, Source source);

 private:
  struct Counts;
  using Clock = std::chrono::steady_clock;
  static std::shared_ptr<const Counts> count(const Source& source);

  std::mutex mutex_;
  std::shared_ptr<const Counts> counts_;
  Clock::time_point stale_at_;
  std::shared_future<void> refreshed_;  // Last, so that it is waited for before the others go.
};

}  // namespace cerca::engine
