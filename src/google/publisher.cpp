#include "google/publisher.h"

#include "cerca/error.h"
#include "google/backoff.h"
#include "google/wire.h"
#include "threads/scheduling.h"

namespace cerca::google {
namespace {

using namespace std::chrono_literals;
using search_log::LogMessage;

// Pub/Sub takes 1,000 messages and 10 MB in a request.
constexpr std::size_t kMaxRequestMessages = 1000;
constexpr std::size_t kMaxRequestBytes = 3'000'000;
constexpr std::string_view kRole = "roles/pubsub.publisher";

std::size_t count_that_fits(std::span<const LogMessage> messages) {
  std::size_t count = 0;
  for (std::size_t bytes = 0; count < std::min(messages.size(), kMaxRequestMessages); ++count) {
    bytes += messages[count].json.size();
    if (count > 0 && bytes > kMaxRequestBytes) break;
  }
  return count;
}

}  // namespace

Publisher::Publisher(GoogleEndpoint endpoint, std::string topic, Notify notify)
    : channel_(std::move(endpoint)),
      topic_(std::move(topic)),
      notify_(std::move(notify)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Publisher::push(LogBatch batch) {
  Queue& queue = batch.has_searches ? searches_ : interactions_;
  const std::size_t count = batch.count;
  const std::size_t bytes = batch.bytes.size();
  Engine::RecordCallback on_kept = std::exchange(batch.on_kept, {});
  push(queue, count,
       {bytes,
        [batch = std::move(batch)](std::vector<LogMessage>& all) { search_log::add_messages(batch, all); },
        std::move(on_kept)});
}

void Publisher::push(const LoggedRating& rating) {
  LogMessage message = search_log::message_of(rating);
  const std::size_t bytes = message.json.size();
  push(interactions_, 1,
       {bytes, [message = std::move(message)](std::vector<LogMessage>& all) { all.push_back(message); }});
}

void Publisher::push(Queue& queue, std::size_t count, Item item) {
  std::unique_lock lock(mutex_);
  if (has_finished_ || queue.bytes + item.bytes > queue.max_bytes) {
    queue.dropped += count;
    lock.unlock();
    if (item.on_kept) item.on_kept(std::unexpected(Error("pubsub_unavailable")));
    return warn("messages are being dropped, as their queue is full", topic_);
  }
  queue.bytes += item.bytes;
  if (item.on_kept) ++waiting_in_queue_;
  queue.items.push_back(std::move(item));
  waiting_ += count;
  changed_.notify_all();
}

void Publisher::publish_now(const LoggedRating& rating) {
  const Status status = publish(std::array{search_log::message_of(rating)}, 3s, {});
  if (!status.is_ok()) throw refusal(status);
}

Error Publisher::refusal(const Status& status) const {
  return Error("pubsub_refused", {{"cause", status.explain(topic_, kRole)}});
}

std::uint64_t Publisher::finish(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  is_finishing_ = true;
  changed_.notify_all();
  changed_.wait_until(lock, deadline, [&] { return waiting_ == 0; });
  has_finished_ = true;
  lock.unlock();
  thread_ = {};
  answer_waiting(std::unexpected(Error("pubsub_unavailable")));
  return waiting_;
}

bool Publisher::is_refusing() const {
  // The log's own queue holds more that is on its way here.
  const std::lock_guard lock(mutex_);
  return interactions_.bytes > interactions_.max_bytes / 2 || Clock::now() < refuses_until_;
}

void Publisher::run(const std::stop_token& stop) {
  threads::yield_to_searches();
  std::vector<LogMessage> messages;
  while (!stop.stop_requested()) {
    while (messages.size() < kMaxRequestMessages) {
      const std::optional<Item> item = pop();
      if (!item) break;
      item->add_messages(messages);
      if (count_that_fits(messages) < messages.size()) break;
    }
    for (std::span<const LogMessage> rest = messages; !rest.empty();) {
      const std::size_t count = count_that_fits(rest);
      const Status status = deliver(rest.first(count), stop);
      if (!status.is_ok()) answer_waiting(std::unexpected(refusal(status)));
      rest = rest.subspan(count);
    }
    answer_waiting({});
    messages.clear();
    std::unique_lock lock(mutex_);
    changed_.notify_all();
    changed_.wait(lock, stop, [&] { return waiting_ > 0; });
  }
}

std::optional<Publisher::Item> Publisher::pop() {
  const std::lock_guard lock(mutex_);
  Queue& queue = interactions_.items.empty() ? searches_ : interactions_;
  if (queue.items.empty()) return std::nullopt;
  Item item = std::move(queue.items.front());
  queue.items.pop_front();
  queue.bytes -= item.bytes;
  if (item.on_kept) {
    --waiting_in_queue_;
    waiting_for_request_.push_back(std::move(item.on_kept));
  }
  return item;
}

void Publisher::answer_waiting(const std::expected<void, Error>& outcome) {
  std::unique_lock lock(mutex_);
  std::vector<Engine::RecordCallback> waiting = std::exchange(waiting_for_request_, {});
  if (!outcome && std::exchange(waiting_in_queue_, 0) > 0) {
    for (Item& item : interactions_.items) {
      if (item.on_kept) waiting.push_back(std::exchange(item.on_kept, {}));
    }
  }
  lock.unlock();
  for (const Engine::RecordCallback& done : waiting) done(outcome);
}

Status Publisher::deliver(std::span<const LogMessage> messages, const std::stop_token& stop) {
  Status status;
  for (Backoff backoff; (status = publish(messages, 10s, stop)).is_transient();) {
    if (stop.stop_requested()) return status;
    warn("messages are waiting", status.explain(topic_, kRole).text());
    answer_waiting(std::unexpected(refusal(status)));
    std::unique_lock lock(mutex_);
    const bool is_urgent =
        changed_.wait_for(lock, stop, backoff.next(), [&] { return is_finishing_ || waiting_in_queue_ > 0; });
    lock.unlock();
    if (is_urgent) threads::sleep_for(100ms, stop);
  }
  if (!status.is_ok()) {
    for (const LogMessage& message : messages)
      ++(message.type == search_log::MessageType::search ? searches_ : interactions_).dropped;
    warn("messages are being dropped", status.explain(topic_, kRole).text());
  }
  const std::lock_guard lock(mutex_);
  refuses_until_ = status.is_ok() ? Clock::time_point() : Clock::now() + 1min;
  waiting_ -= messages.size();
  return status;
}

Status Publisher::publish(std::span<const LogMessage> messages, std::chrono::seconds time_limit,
                          const std::stop_token& stop) {
  Status status = channel_.run(
      {"/google.pubsub.v1.Publisher/Publish", "topic", topic_, publish_request(topic_, messages), time_limit},
      stop);
  if (status.is_ok()) published_ += messages.size();
  return status;
}

void Publisher::warn(const std::string& effect, const std::string& cause) {
  const std::lock_guard lock(mutex_);
  Clock::time_point& quiet_until = quiet_until_[effect];
  if (Clock::now() < quiet_until) return;
  quiet_until = Clock::now() + 1min;
  if (notify_) notify_("error", "pubsub", effect + ": " + cause);
}

}  // namespace cerca::google

std::unique_ptr<cerca::PubSub> cerca::PubSub::open(GoogleEndpoint endpoint, std::string topic,
                                                   Notify notify) {
  return std::make_unique<google::Publisher>(std::move(endpoint), std::move(topic), std::move(notify));
}
