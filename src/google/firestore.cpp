#include "cerca/firestore.h"

#include <thread>

#include "google/listener.h"
#include "threads/scheduling.h"

namespace cerca {

void check_firestore_mapping(std::span<const std::string> rules) { std::ignore = google::Mapping(rules); }

struct Firestore::Listeners {
  Listeners(const Engine& engine, FirestoreOptions given)
      : options(std::move(given)),
        channel(options.endpoint),
        weights(engine, channel, options, SyncTarget::settings),
        providers(engine, channel, options, SyncTarget::providers) {}

  FirestoreOptions options;
  google::Channel channel;
  google::Listener weights;
  google::Listener providers;
  std::jthread weights_thread{[this](const std::stop_token& stop) { weights.run(stop); }};
  // The weights come first, as they may say where the market is and how the priors are set.
  std::jthread providers_thread{[this](const std::stop_token& stop) {
    while (!weights.has_caught_up()) {
      if (!threads::sleep_for(std::chrono::milliseconds(10), stop)) return;
    }
    providers.run(stop);
  }};
};

Firestore::Firestore(const Engine& engine, FirestoreOptions options)
    : engine_(engine),
      had_providers_(sync_status(engine).was_ever_full),
      listeners_(std::make_unique<Listeners>(engine, std::move(options))) {}

Firestore::~Firestore() = default;

bool Firestore::has_caught_up() const { return listeners_->providers.has_caught_up(); }

std::string Firestore::trouble() const {
  const std::string trouble = listeners_->providers.trouble();
  return trouble.empty() ? listeners_->weights.trouble() : trouble;
}

FirestoreReport Firestore::report() const {
  const SyncStatus status = sync_status(engine_);
  FirestoreReport report{listeners_->providers.target().name(), trouble(), status.as_of, status.documents,
                         status.settings};
  const FirestoreOptions& options = listeners_->options;
  for_each_bad_document(engine_, [&](SyncTarget target, std::string_view id, std::string_view cause) {
    if (++report.bad_document_count > FirestoreReport::kMaxBadDocumentsKept) return;
    report.bad_documents.emplace_back(target == SyncTarget::settings
                                          ? options.weights_document
                                          : options.collection + "/" + std::string(id),
                                      std::string(cause));
  });
  return report;
}

}  // namespace cerca
