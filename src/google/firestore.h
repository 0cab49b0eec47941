#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cerca/engine.h"
#include "google/channel.h"
#include "google/mapping.h"
#include "json/writer.h"

namespace cerca::google {

struct FirestoreOptions {
  Endpoint endpoint;
  std::string database;  // projects/P/databases/D
  std::string collection;
  std::string weights_document;
  Mapping mapping;
  std::chrono::seconds longest_silence;
  Notify notify;
  std::function<void(std::string_view json)> on_read;  // Shown each provider's document.
};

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

// Without the braces.
void write_fields(json::Writer& out, const FirestoreReport& report);

// Keeps the store's providers and weights as Firestore has them, for as long as it lives.
class Firestore {
 public:
  Firestore(const Engine& engine, FirestoreOptions options);
  ~Firestore();

  bool has_caught_up() const;
  // The store has a full set, if perhaps only from an earlier run.
  bool has_providers() const { return had_providers_ || has_caught_up(); }
  // Whether any provider's document has had ratings.
  bool supplies_ratings() const;
  std::string trouble() const;
  FirestoreReport report() const;

 private:
  struct Listeners;
  Engine engine_;
  bool had_providers_;
  std::unique_ptr<Listeners> listeners_;
};

// Keeps all that came from Firestore, and lets local writes change it. Returns how many providers.
std::size_t release_from_firestore(Engine& engine);

}  // namespace cerca::google
