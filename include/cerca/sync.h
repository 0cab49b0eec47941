#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "cerca/engine.h"

// Keeps a store in step with a database of documents, as firestore.h does. What the documents supply, no
// other write may change. Any number of replicas may follow at once: a snapshot is applied only if the store
// has none later.
namespace cerca {

enum class SyncTarget {
  providers,  // One document for each, under its id.
  settings,   // One document, which is a patch over the configuration.
};

using DocumentIds = std::unordered_set<std::string>;

// One follower's place in one target.
struct SyncStream {
  SyncTarget target{};
  // False while a process that started later follows by other rules. Only `was_ever_read` is then set.
  bool is_ours = false;
  bool was_ever_read = false;  // Under the rules now in force.
  std::string config_json;     // What documents are to be read under. A change of market ends the stream.
  std::string resume_token;    // Empty if it must begin with a full set.
  DocumentIds ids;             // With a token: the documents that the store has.

  // For `apply_snapshot`.
  std::string epoch;
  std::int64_t stored_up_to_us = 0;
};

struct JoinOptions {
  // Besides the documents and the market, all that the result depends on. If it changes, all is read again.
  std::string rules;
  bool gives_way = false;  // To a live follower with other rules. Set it on every join but a process's first.
  bool may_resume = true;
};
SyncStream join_sync(Engine& engine, SyncTarget target, const JoinOptions& options);

// All that the source held at one moment.
struct SyncSnapshot {
  DocumentIds ids;
  // Since the last snapshot: each document's text, or nothing if it is gone.
  std::map<std::string, std::optional<std::string>> changes;
  bool is_full_set = true;  // The changes are all that there is.
  std::int64_t read_time_us = 0;
  std::string resume_token;
};

// How a provider's document is read. These run on the engine's own thread.
struct DocumentReader {
  std::function<ProviderUpdate(std::string_view document)> read;  // The id is set for it.
  std::function<bool(std::string_view document)> says_inactive;   // Asked of one that is bad. Optional.
  std::function<Error(const Error&)> explain;                     // Adds to why one is bad. Optional.
};

// In one commit. A bad document is listed, and is no failure. Returns false if the stream is over, and the
// caller must join again. Throws a conflict if a first snapshot would remove every provider.
bool apply_snapshot(Engine& engine, SyncStream& stream, const SyncSnapshot& snapshot,
                    const DocumentReader& reader = {});

struct SyncStatus {
  std::optional<Time> as_of;
  std::size_t documents = 0;  // Of providers, good and bad.
  bool was_ever_full = false;
  bool supplies_ratings = false;  // Some document has had ratings.
  std::string settings;           // The patch in force.
};
SyncStatus sync_status(const Engine& engine);

void for_each_bad_document(
    const Engine& engine,
    const std::function<void(SyncTarget, std::string_view id, std::string_view cause)>& visit);

// Keeps every value, and lets local writes change it. Returns how many providers that was.
std::size_t release_synced(Engine& engine);

}  // namespace cerca
