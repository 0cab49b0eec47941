#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cerca/engine.h"
#include "cerca/google.h"

namespace cerca {

struct FirestoreOptions {
  GoogleEndpoint endpoint;
  std::string database;  // projects/P/databases/D
  std::string collection = "providers";
  std::string weights_document = "config/ScoringWeights";
  std::vector<std::string> mapping;  // Rules like "name=perfil.nombre"; see docs/firestore.md.
  std::chrono::seconds longest_silence{120};
  Notify notify;
  // Told of each field of a provider's document that no rule reads.
  std::function<void(std::string_view name)> on_unread_field;
};

// Throws, naming the rule.
void check_firestore_mapping(std::span<const std::string> rules);

struct BadDocument {
  std::string name;
  std::string cause;
};

struct FirestoreReport {
  static constexpr std::size_t kMaxBadDocumentsKept = 1000;
  std::string collection;
  std::string trouble;
  std::optional<Time> as_of;
  std::size_t documents = 0;
  std::string settings;  // The patch in force.
  std::size_t bad_document_count = 0;
  std::vector<BadDocument> bad_documents;
};

// Keeps the store's providers and weights as Firestore has them, for as long as it lives. `release_synced`,
// in sync.h, gives them back to local writes.
class Firestore {
 public:
  Firestore(const Engine& engine, FirestoreOptions options);
  ~Firestore();

  bool has_caught_up() const;
  // The store has a full set, if perhaps only from an earlier run.
  bool has_providers() const { return had_providers_ || has_caught_up(); }
  // Why it is not following now; empty if nothing is known to be wrong.
  std::string trouble() const;
  FirestoreReport report() const;

 private:
  struct Listeners;
  Engine engine_;
  bool had_providers_;
  std::unique_ptr<Listeners> listeners_;
};

}  // namespace cerca
