#pragma once

#include <mutex>
#include <thread>

#include "engine/feedback_writes.h"
#include "engine/reads.h"

namespace cerca::engine {

class Core;

// Takes new events from the log, and new ratings from the change feed, into providers' and users' records.
// How far it has come is stored too. Any process may do the work, and if two do the same, it counts once.
class RecordKeeper {
 public:
  // Starts a thread, if the options ask for one.
  explicit RecordKeeper(Core& core);

  void catch_up();
  // Stops the thread. With `finishes`, it first does a moment's worth of what is left.
  void stop(bool finishes);
  bool is_on_own_thread() const { return std::this_thread::get_id() == thread_.get_id(); }

  struct Progress {
    std::vector<store::Log::Id> last_batches;  // By the position of the stream.
    store::Seq last_rating = 0;
    // The seq that this record got. A backup numbers records and batches anew, and this then differs.
    store::Seq own_seq = 0;
    Time aged_at;
  };

 private:
  using Clock = std::chrono::steady_clock;
  struct Waiting {
    Choice choice;
    Clock::time_point until;
  };
  struct Work;

  void run(const std::stop_token& stop);
  bool try_step();
  bool step();
  void read_store(Work& work);
  void read_events(Work& work);
  std::vector<Waiting> find_their_searches(Work& work);
  void age_some(Work& work);
  void save(Progress progress);

  Core& core_;
  std::atomic<Clock::time_point> gives_up_at_ = Clock::time_point::max();
  std::mutex mutex_;  // For all that follows.
  std::unique_ptr<store::Log> log_;
  VersionedConfig config_;
  // The store's incarnation, and the seq up to which it has no rating to take.
  std::pair<std::int64_t, store::Seq> quiet_until_;
  std::vector<Waiting> waiting_;  // For searches that are still on their way to the log.
  std::optional<AgeingPosition> ageing_;

  bool is_failing_ = false;  // The thread's own, until it has ended.
  std::jthread thread_;
};

}  // namespace cerca::engine
