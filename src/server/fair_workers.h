#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <unordered_map>
#include <vector>

namespace cerca::server {

// Threads for long searches. Clients take turns, and none has more than half of the cores at once.
class FairWorkers {
 public:
  // Absent for the marketplace's own back ends, which may have all the cores.
  using Client = std::optional<std::uint32_t>;

  FairWorkers();
  // Finishes what was posted.
  ~FairWorkers();

  void post(Client client, std::function<void()> work);

 private:
  struct Backlog {
    std::deque<std::function<void()>> waiting;
    unsigned turns = 0;  // Being taken, or in `turns_`.
  };

  void run();
  void add_turn_if_owed(Client client, Backlog& backlog);

  const unsigned cores_ = std::max(1U, std::thread::hardware_concurrency());
  std::mutex mutex_;
  std::condition_variable changed_;
  std::unordered_map<Client, Backlog> backlogs_;
  std::deque<std::pair<Client, std::function<void()>>> turns_;
  bool is_stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace cerca::server
