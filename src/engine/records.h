#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cerca/experiments.h"
#include "cerca/keys.h"
#include "cerca/models.h"
#include "codec/reader.h"
#include "codec/writer.h"
#include "schema/merge.h"
#include "schema/provider_record.h"
#include "store/store.h"

// What the store's records hold. Each `fields` function is a stored format; codec/bytes.h has the rules.
namespace cerca {

// Kind::priors, by numbered step.
void fields(auto& io, codec::Is<Priors> auto& priors) {
  io(1, priors.mean);
  io(2, priors.weight);
}

void fields(auto& io, codec::Is<PriorsStep> auto& step) {
  io(1, step.cause);
  io(2, step.at);
  io(3, step.priors);
}

void fields(auto& io, codec::Is<Neighborhood> auto& neighborhood) {
  io(1, neighborhood.name);
  io(2, neighborhood.rings);
}

// Kind::config, by numbered version.
struct ConfigRecord {
  ConfigVersion saved;
  // Only the latest is kept whole. The `json` of an earlier one is a patch over the version after it.
  bool is_patch = false;
};

void fields(auto& io, codec::Is<ConfigRecord> auto& config) {
  io(1, config.saved.version);
  io(2, config.saved.saved_at);
  io(3, config.saved.json);
  io(4, config.is_patch);
}

// Kind::key, by id.
void fields(auto& io, codec::Is<Key> auto& key) {
  io(1, key.sha256);
  io(2, key.role, Role::search);
  io(3, key.name);
  io(4, key.created_at);
}

void fields(auto& io, codec::Is<Estimate> auto& estimate) {
  io(1, estimate.mean);
  io(2, estimate.margin);
}

void fields(auto& io, codec::Is<RankerQuality> auto& quality) {
  io(1, quality.ranker);
  io(2, quality.ndcg);
}

void fields(auto& io, codec::Is<GroupTrial> auto& trial) {
  io(1, trial.group);
  io(2, trial.is_used);
  io(3, trial.z);
}

void fields(auto& io, codec::Is<TrainReport> auto& report) {
  io(1, report.simulated);
  io(2, report.searches);
  io(3, report.results);
  io(4, report.results_needed);
  io(5, report.positives);
  io(6, report.verdict);
  io(7, report.outcome);
  io(8, report.more_searches_needed);
  io(9, report.trained);
  io(10, report.compared_with);
  io(11, report.trees);
  io(12, report.depth);
  io(13, report.held_out_searches);
  io(14, report.held_out_without_positive);
  io(15, report.quality);
  io(16, report.groups);
  io(17, report.inputs);
  io(18, report.importance);
  io(19, report.preferences);
  io(20, report.z_raw);
  io(21, report.z_centered);
  io(22, report.z_needed);
  io(23, report.passed);
}

// Kind::model, by numbered id. The Model itself is under the same key of Kind::model_body.
void fields(auto& io, codec::Is<ModelInfo> auto& info) {
  io(1, info.id);
  io(2, info.created_at);
  io(3, info.origin);
  io(4, info.trees);
  io(5, info.depth);
  io(6, info.report);
}

void fields(auto& io, codec::Is<TreeNode> auto& node) {
  io(1, node.feature, TreeNode::kLeaf);
  io(2, node.value);
  io(3, node.missing_goes_left);
  io(4, node.left);
  io(5, node.right);
}

void fields(auto& io, codec::Is<Forest> auto& forest) {
  io(1, forest.base);
  io(2, forest.trees);
}

void fields(auto& io, codec::Is<Model> auto& model) {
  io(1, model.forest);
  io(2, model.onnx);
  io(3, model.inputs);
}

void fields(auto& io, codec::Is<ModelChange> auto& change) {
  io(1, change.at);
  io(2, change.live);
}

void fields(auto& io, codec::Is<Variant> auto& variant) {
  io(1, variant.name);
  io(2, variant.patch);
}

// Kind::experiment, by name.
void fields(auto& io, codec::Is<Experiment> auto& experiment) {
  io(1, experiment.name);
  io(2, experiment.kind);
  io(3, experiment.metric, Event::Type::contact);
  io(4, experiment.variants);
  io(5, experiment.started_at);
  io(6, experiment.stopped_at);
}

namespace engine {

// Kind::provider, by id. A deleted one keeps only its version.
struct ProviderRecord {
  bool deleted = false;
  // How often the id was deleted: ratings of an earlier holder are not this one's.
  std::uint32_t generation = 0;
  Provider provider;
  // Those that its Firestore document supplies; none if it has no document.
  schema::FieldSet synced_fields = 0;
  std::vector<std::string> synced_attributes;  // The keys that it supplies one by one.

  bool is_synced(const schema::Field& field) const { return (synced_fields & bit_of(field)) != 0; }
};

void fields(auto& io, codec::Is<ProviderRecord> auto& record) {
  io(1, record.deleted);
  io(2, record.generation);
  io(3, record.provider.version);
  if (record.deleted) return;
  io(4, record.synced_fields);
  io.nested(5, record.provider);
  io(6, record.synced_attributes);
  io(7, record.provider.unsplit_attributes);
}

// Reuses the memory of `into`.
void decode_provider(std::string_view id, std::string_view body, ProviderRecord& into);
std::string encode_provider(const ProviderRecord& record);

// Kind::rating, by id.
struct RatingRecord {
  std::string provider_id;
  std::uint32_t generation = 0;
  double stars = 0;
  bool withdrawn = false;
  Time at;
  std::string search_id;
  std::string user_id;
  std::vector<double> earlier_stars;
  // Set if it came from another server's log: it is then in no provider's totals, and only labels a search.
  std::optional<Time> imported_as_of;
};

void fields(auto& io, codec::Is<RatingRecord> auto& rating) {
  io(1, rating.provider_id);
  io(2, rating.generation);
  io(3, rating.stars);
  io(4, rating.withdrawn);
  io(5, rating.at);
  io(6, rating.search_id);
  io(7, rating.user_id);
  io(8, rating.earlier_stars);
  io(9, rating.imported_as_of);
}

// The keys of Kind::setting.
inline constexpr std::string_view kConfigVersionKey = "config";
inline constexpr std::string_view kPriorsKey = "priors";
inline constexpr std::string_view kClockKey = "clock";
inline constexpr std::string_view kSecretKey = "secret";
inline constexpr std::string_view kNeighborhoodsKey = "neighborhoods";
inline constexpr std::string_view kNeighborhoodsVersionKey = "neighborhoods_version";
inline constexpr std::string_view kLiveModelsKey = "live_models";
inline constexpr std::string_view kRunningExperimentKey = "experiment";
inline constexpr std::string_view kSimulatedKey = "simulated";

struct ClockRecord {
  Time trusted;
  std::optional<Time> leapt_to;  // The first reading of a clock that is still in doubt.

  bool operator==(const ClockRecord&) const = default;
};

void fields(auto& io, codec::Is<ClockRecord> auto& clock) {
  io(1, clock.trusted);
  io(2, clock.leapt_to);
}

struct PriorsRecord {
  std::optional<Priors> learned;  // Absent until they first move.
  Time stepped_at;
  bool set_by_load = false;
  std::int64_t steps = 0;
};

void fields(auto& io, codec::Is<PriorsRecord> auto& priors) {
  io(1, priors.learned);
  io(2, priors.stepped_at);
  io(3, priors.set_by_load);
  io(4, priors.steps);
}

struct LiveModels {
  std::vector<std::int64_t> promoted;  // The last is live, and a rollback drops it.
  std::vector<ModelChange> history;
  bool retraining_is_paused = false;
  std::optional<Time> retrained_at;

  std::int64_t live() const { return promoted.empty() ? kFormula : promoted.back(); }
};

void fields(auto& io, codec::Is<LiveModels> auto& models) {
  io(1, models.promoted);
  io(2, models.history);
  io(3, models.retraining_is_paused);
  io(4, models.retrained_at);
}

// The keys of Kind::sync. Under a bad document's key is its cause, as plain text.
inline constexpr std::string_view kSyncedSettingsKey = "settings";
inline constexpr std::string_view kProvidersPositionKey = "providers_position";
inline constexpr std::string_view kWeightsPositionKey = "weights_position";
inline constexpr std::string_view kBadWeightsKey = "bad";
inline constexpr std::string_view kBadProviderPrefix = "bad/";

struct SyncedSettings {
  std::string patch = "{}";
  std::string undo = "{}";  // What the patch covers, which comes back if it stops covering it.
};

void fields(auto& io, codec::Is<SyncedSettings> auto& settings) {
  io(1, settings.patch);
  io(2, settings.undo);
}

// How far the store has followed one target. Replicas share it.
struct SyncPosition {
  std::string rules;   // The target, and how its documents are read.
  std::string market;  // The settings that they were read under.
  // Drawn anew when either changes, and all is then read again. A stream of another epoch applies nothing.
  std::string epoch;
  std::int64_t read_time_us = 0;  // 0 until the epoch's first full set.
  std::string resume_token;
  Time stored_at;
  std::size_t documents = 0;  // Good and bad.
  bool was_ever_full = false;
  bool supplies_ratings = false;
};

void fields(auto& io, codec::Is<SyncPosition> auto& position) {
  io(1, position.rules);
  io(2, position.market);
  io(3, position.epoch);
  io(4, position.read_time_us);
  io(5, position.resume_token);
  io(6, position.stored_at);
  io(7, position.documents);
  io(8, position.was_ever_full);
  io(9, position.supplies_ratings);
}

// A key that sorts as its number does.
inline std::string numbered_key(std::int64_t number) {
  const std::string digits = std::to_string(number);
  return std::string(20 - digits.size(), '0') + digits;
}

template <class T>
std::optional<T> load(store::Store& store, store::Kind kind, std::string_view key) {
  const std::string_view body = store.get(kind, key);
  return body.empty() ? std::nullopt : std::optional(codec::decode<T>(body));
}

template <class T>
std::vector<T> load_all(store::Store& store, store::Kind kind) {
  std::vector<T> values;
  store.scan_kind(kind,
                  [&](const store::Record& record) { values.push_back(codec::decode<T>(record.body)); });
  return values;
}

void save(store::Store& store, store::Kind kind, std::string_view key, const auto& value) {
  store.put(kind, key, codec::encode(value));
}

}  // namespace engine
}  // namespace cerca
