#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <span>
#include <thread>

#include "cerca/pubsub.h"
#include "google/channel.h"
#include "search_log/messages.h"

namespace cerca::google {

// A bounded queue in front of a Pub/Sub topic, and the thread that empties it in batches.
class Publisher final : public PubSub {
 public:
  using Clock = std::chrono::steady_clock;

  Publisher(GoogleEndpoint endpoint, std::string topic, Notify notify);

  void push(LogBatch batch) override;
  void push(const LoggedRating& rating) override;
  void publish_now(const LoggedRating& rating) override;
  std::uint64_t finish(Clock::time_point deadline) override;
  bool is_refusing() const override;
  Counts counts() const override { return {published_, waiting_, searches_.dropped, interactions_.dropped}; }

 private:
  // Turning a batch into JSON is left to the thread, as the batch is several times smaller.
  struct Item {
    std::size_t bytes;
    std::function<void(std::vector<search_log::LogMessage>&)> add_messages;
    Engine::RecordCallback on_kept;
  };

  // Searches have room of their own, so that a flood of them costs no hire.
  struct Queue {
    std::size_t max_bytes;
    std::size_t bytes = 0;
    std::deque<Item> items;
    std::atomic<std::uint64_t> dropped = 0;
  };

  void push(Queue& queue, std::size_t count, Item item);
  void run(const std::stop_token& stop);
  std::optional<Item> pop();
  Status deliver(std::span<const search_log::LogMessage> messages, const std::stop_token& stop);
  Error refusal(const Status& status) const;
  Status publish(std::span<const search_log::LogMessage> messages, std::chrono::seconds time_limit,
                 const std::stop_token& stop);
  // Tells those who wait for the messages being sent and, of a failure, those behind them too.
  void answer_waiting(const std::expected<void, Error>& outcome);
  // At most once a minute for each effect.
  void warn(const std::string& effect, const std::string& cause);

  const Channel channel_;
  const std::string topic_;
  const Notify notify_;
  std::atomic<std::uint64_t> published_ = 0;
  std::atomic<std::uint64_t> waiting_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Queue searches_{48 << 20};
  Queue interactions_{16 << 20};  // Events and ratings.
  std::vector<Engine::RecordCallback> waiting_for_request_;
  std::size_t waiting_in_queue_ = 0;  // Items with an `on_kept`.
  bool is_finishing_ = false;
  bool has_finished_ = false;
  Clock::time_point refuses_until_;
  std::map<std::string, Clock::time_point> quiet_until_;
  std::jthread thread_;
};

}  // namespace cerca::google
