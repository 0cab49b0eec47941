#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "cerca/google.h"
#include "cerca/log.h"

namespace cerca {

// Publishes the log to a Pub/Sub topic, through a bounded queue. Give it batches with `forward_log`.
class PubSub {
 public:
  // `topic` is projects/PROJECT/topics/TOPIC.
  static std::unique_ptr<PubSub> open(GoogleEndpoint endpoint, std::string topic, Notify notify = {});
  virtual ~PubSub() = default;

  // These never wait. What does not fit is dropped, and counted. A batch's `on_kept` is called when Pub/Sub
  // has taken it, or at the first failure, after which it may still be delivered.
  virtual void push(LogBatch batch) = 0;
  virtual void push(const LoggedRating& rating) = 0;

  // Past the queue, for what is kept nowhere else. Throws unless Pub/Sub has taken it.
  virtual void publish_now(const LoggedRating& rating) = 0;

  // Sends what it can until the deadline, and stops. Returns how many messages were left.
  virtual std::uint64_t finish(std::chrono::steady_clock::time_point deadline) = 0;

  // Whether an event pushed now would probably be dropped.
  virtual bool is_refusing() const = 0;

  struct Counts {
    std::uint64_t published;
    std::uint64_t waiting;
    std::uint64_t dropped_searches;
    std::uint64_t dropped_interactions;  // Events and ratings.
  };
  virtual Counts counts() const = 0;
};

}  // namespace cerca
