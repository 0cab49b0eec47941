#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <span>
#include <thread>

#include "api/log_messages.h"
#include "google/channel.h"

namespace cerca::google {

// A bounded queue in front of a Pub/Sub topic, and the thread that empties it in batches.
class Publisher {
 public:
  using Clock = std::chrono::steady_clock;

  Publisher(Endpoint endpoint, std::string topic, Notify notify);

  // These never wait. What does not fit is dropped, and counted.
  void push(const store::LogBatch& batch, std::size_t count);
  void push(const api::LoggedRating& rating);
  // Past the queue, for what is kept nowhere else. Throws unless Pub/Sub has taken it.
  void publish_now(const api::LoggedRating& rating);

  // Sends what it can until the deadline, and stops. Returns how many messages were left.
  std::uint64_t finish(Clock::time_point deadline);

  // Whether an event pushed now would probably be dropped.
  bool is_refusing() const;
  std::uint64_t published() const { return published_; }
  std::uint64_t waiting() const { return waiting_; }
  std::uint64_t dropped_searches() const { return searches_.dropped; }
  std::uint64_t dropped_deeds() const { return deeds_.dropped; }

 private:
  // Turning a batch into JSON is left to the thread, as the batch is several times smaller.
  struct Item {
    std::size_t bytes;
    std::function<void(std::vector<api::LogMessage>&)> add_messages;
  };

  // Searches have room of their own, so that a flood of them costs no hire.
  struct Lane {
    std::size_t max_bytes;
    std::size_t bytes = 0;
    std::deque<Item> items;
    std::atomic<std::uint64_t> dropped = 0;
  };

  void push(Lane& lane, std::size_t count, Item item);
  void run(const std::stop_token& stop);
  std::optional<Item> pop();
  void deliver(std::span<const api::LogMessage> messages, const std::stop_token& stop);
  Status publish(std::span<const api::LogMessage> messages, std::chrono::seconds time_limit,
                 const std::stop_token& stop);
  // At most once a minute for each effect.
  void warn(const std::string& effect, const std::string& cause);

  const Channel channel_;
  const std::string topic_;
  const Notify notify_;
  std::atomic<std::uint64_t> published_ = 0;
  std::atomic<std::uint64_t> waiting_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Lane searches_{48 << 20};
  Lane deeds_{16 << 20};  // Events and ratings.
  bool is_finishing_ = false;
  Clock::time_point refuses_until_;
  std::map<std::string, Clock::time_point> quiet_until_;
  std::jthread thread_;
};

}  // namespace cerca::google
