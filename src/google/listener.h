#pragma once

#include <atomic>
#include <mutex>

#include "cerca/firestore.h"
#include "google/mapping.h"
#include "google/watch.h"

namespace cerca::google {

// Follows one target into the store, over as many streams as it takes. Every replica has its own: a snapshot
// is applied only if the store has none later, so it does not matter which gets there first.
class Listener {
 public:
  // `options` outlasts it.
  Listener(Engine engine, const Channel& channel, const FirestoreOptions& options, SyncTarget kind);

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
  bool apply(Stream& stream);
  DocumentReader reader_for(const Stream& stream) const;
  void notify(std::string_view level, const std::string& message) const;
  void set_trouble(const std::string& trouble);

  Engine engine_;
  const Channel& channel_;
  const FirestoreOptions& options_;
  const SyncTarget kind_;
  const Target target_;
  const Mapping mapping_;

  bool has_joined_ = false;
  bool distrusts_token_ = false;
  std::atomic<bool> has_caught_up_ = false;
  mutable std::mutex mutex_;
  std::string trouble_;
};

}  // namespace cerca::google
