#pragma once

#include <atomic>
#include <mutex>

#include "cerca/engine.h"
#include "google/mirror.h"

namespace cerca::google {

// Follows one target into the store, over as many streams as it takes. Every replica has its own: a snapshot
// is applied only if the store has none later, so it does not matter which gets there first.
class Listener {
 public:
  Listener(Engine engine, const Channel& channel, Target target, std::unique_ptr<Mirror> mirror,
           std::chrono::seconds longest_silence, Notify notify);

  void run(const std::stop_token& stop);

  // Searches have seen Firestore as it was at some time since this process began.
  bool has_caught_up() const { return has_caught_up_; }
  // Why it is not following now; empty if nothing is known to be wrong.
  std::string trouble() const;
  const Target& target() const { return target_; }

 private:
  struct Stream;

  // False while a server with other rules is following.
  bool join(Stream& stream);
  void follow(Stream& stream, const std::stop_token& stop);
  // False if the stream's epoch is over.
  bool apply(Stream& stream, const ListenMessage& snapshot);
  void set_trouble(const std::string& trouble);

  Engine engine_;
  const Channel& channel_;
  const Target target_;
  const std::unique_ptr<Mirror> mirror_;
  const std::chrono::seconds longest_silence_;
  const Notify notify_;

  bool has_joined_ = false;
  bool distrusts_token_ = false;
  std::atomic<bool> has_caught_up_ = false;
  mutable std::mutex mutex_;
  std::string trouble_;
};

}  // namespace cerca::google
