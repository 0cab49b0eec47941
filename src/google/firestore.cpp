#include "google/firestore.h"

#include "engine/background.h"
#include "engine/core.h"
#include "engine/synced.h"
#include "google/listener.h"

namespace cerca::google {
namespace {

Position position_of_providers(const Engine& engine) {
  return engine.core().read([](store::Store& store) { return load_position(store, kProvidersPositionKey); });
}

}  // namespace

struct Firestore::Listeners {
  Listeners(const Engine& engine, FirestoreOptions& options)
      : channel(options.endpoint),
        weights(engine, channel, {options.database, options.weights_document}, mirror_of_weights(),
                options.longest_silence, options.notify),
        providers(engine, channel, {options.database, options.collection, true},
                  mirror_of_providers(std::move(options.mapping), options.on_read), options.longest_silence,
                  options.notify) {}

  Channel channel;
  Listener weights;
  Listener providers;
  std::jthread weights_thread{[this](const std::stop_token& stop) { weights.run(stop); }};
  // The weights come first, as they may say where the market is and how the priors are set.
  std::jthread providers_thread{[this](const std::stop_token& stop) {
    while (!weights.has_caught_up()) {
      if (!engine::sleep_for(std::chrono::milliseconds(10), stop)) return;
    }
    providers.run(stop);
  }};
};

Firestore::Firestore(const Engine& engine, FirestoreOptions options)
    : engine_(engine),
      had_providers_(position_of_providers(engine).was_ever_full),
      listeners_(std::make_unique<Listeners>(engine, options)) {}

Firestore::~Firestore() = default;

bool Firestore::has_caught_up() const { return listeners_->providers.has_caught_up(); }

bool Firestore::supplies_ratings() const { return position_of_providers(engine_).supplies_ratings; }

std::string Firestore::trouble() const {
  const std::string trouble = listeners_->providers.trouble();
  return trouble.empty() ? listeners_->weights.trouble() : trouble;
}

FirestoreReport Firestore::report() const {
  FirestoreReport report{.collection = listeners_->providers.target().name(), .trouble = trouble()};
  engine_.core().read([&](store::Store& store) {
    const Position position = load_position(store, kProvidersPositionKey);
    if (position.read_time_us > 0)
      report.as_of = Time(std::chrono::milliseconds(position.read_time_us / 1000));
    report.documents = position.documents;
    report.settings = engine::load_synced_settings(store).patch;
    store.scan_kind(store::Kind::sync, [&](const store::Record& record) {
      const bool is_weights = record.key == kBadWeightsKey;
      if (!is_weights && !record.key.starts_with(kBadProviderPrefix)) return;
      if (++report.bad_document_count > FirestoreReport::kMaxBadDocumentsKept) return;
      report.bad_documents.emplace_back(is_weights
                                            ? listeners_->weights.target().path
                                            : listeners_->providers.target().path + "/" +
                                                  std::string(record.key.substr(kBadProviderPrefix.size())),
                                        std::string(record.body));
    });
  });
  return report;
}

void write_fields(json::Writer& out, const FirestoreReport& report) {
  out.field("collection", report.collection);
  out.text_or_null("trouble", report.trouble);
  out.field("as_of", report.as_of);
  out.field("documents", report.documents);
  out.field("settings", json::Raw{report.settings});
  out.field("bad_document_count", report.bad_document_count);
  out.objects("bad_documents", report.bad_documents, [&](const BadDocument& document) {
    out.field("name", document.name);
    out.field("cause", document.cause);
  });
}

std::size_t release_from_firestore(Engine& engine) { return engine.core().commit(release); }

}  // namespace cerca::google
