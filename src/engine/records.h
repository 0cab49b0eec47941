#pragma once

#include <optional>

#include "cerca/settings.h"
#include "cerca/write.h"
#include "codec/bytes.h"
#include "forest/forest.h"
#include "schema/merge.h"
#include "store/store.h"

// What the store's records hold. Each `fields` function is a stored format: changing one needs a migration.
namespace cerca {

void fields(auto& io, codec::Is<Place> auto& p) { io(p.lat, p.lon); }
void fields(auto& io, codec::Is<Listing> auto& l) {
  io(l.category, l.subcategory, l.price, l.place, l.public_place);
}
void fields(auto& io, codec::Is<Priors> auto& p) { io(p.mean, p.weight); }
void fields(auto& io, codec::Is<PriorsStep> auto& s) { io(s.cause, s.at, s.priors); }
void fields(auto& io, codec::Is<Neighborhood> auto& n) { io(n.name, n.rings); }
void fields(auto& io, codec::Is<Event> auto& e) {
  io(e.type, e.provider_id, e.search_id, e.user_id, e.at, e.category, e.stars);
}
void fields(auto& io, codec::Is<ConfigVersion> auto& c) { io(c.version, c.saved_at, c.json); }

namespace engine {

// Kind::provider, by id. A deleted one keeps only its version.
struct ProviderRecord {
  bool deleted = false;
  // How often the id was deleted: ratings of an earlier holder are not this one's.
  std::uint32_t generation = 0;
  Provider provider;
  schema::FieldSet synced_fields =
      0;  // Those that its Firestore document supplies; none if it has no document.

  bool is_synced(const schema::Field& field) const { return (synced_fields & bit_of(field)) != 0; }
};

void fields(auto& io, codec::Is<ProviderRecord> auto& record) {
  auto& p = record.provider;
  io(record.deleted, record.generation, p.version);
  if (record.deleted) return;
  io(p.active, p.stars, p.name, p.place, p.neighborhood, p.listings, p.last_active, p.availability, p.hours,
     p.service_radius_km, p.response_minutes, p.completion_rate, p.tags, p.attributes);
  schema::FieldSet from_bit_zero = record.synced_fields >> 1;
  io(from_bit_zero);
  if constexpr (!std::is_const_v<std::remove_reference_t<decltype(record)>>)
    record.synced_fields = from_bit_zero << 1;
}

// Reuses the memory of `into`.
inline void decode_provider(std::string_view id, std::string_view body, ProviderRecord& into) {
  into.provider.id = id;
  codec::Reader reader(body);
  reader(into);
}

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

void fields(auto& io, codec::Is<RatingRecord> auto& r) {
  io(r.provider_id, r.generation, r.stars, r.withdrawn, r.at, r.search_id, r.user_id, r.earlier_stars,
     r.imported_as_of);
}

// Kind::setting, under these keys. Kind::config holds each ConfigVersion, and Kind::priors each PriorsStep.
inline constexpr std::string_view kConfigVersionKey = "config";
inline constexpr std::string_view kPriorsKey = "priors";
inline constexpr std::string_view kSecretKey = "secret";
inline constexpr std::string_view kNeighborhoodsKey = "neighborhoods";
inline constexpr std::string_view kNeighborhoodsVersionKey = "neighborhoods_version";
inline constexpr std::string_view kLiveModelsKey = "live_models";
inline constexpr std::string_view kRunningExperimentKey = "experiment";
inline constexpr std::string_view kSimulatedKey = "simulated";

struct PriorsRecord {
  std::optional<Priors> learned;  // Absent until they first move.
  Time stepped_at;
  bool set_by_load = false;
  std::int64_t steps = 0;
};

void fields(auto& io, codec::Is<PriorsRecord> auto& p) {
  io(p.learned, p.stepped_at, p.set_by_load, p.steps);
}

// The numbers are stored, and a higher role may do all that a lower one may.
enum class Role { search = 1, write = 2, admin = 3 };

// Kind::key, by the start of the hash.
struct KeyRecord {
  std::string sha256;
  Role role = Role::search;
  std::string name;
  Time created_at;
};

void fields(auto& io, codec::Is<KeyRecord> auto& k) { io(k.sha256, k.role, k.name, k.created_at); }

// Kind::model, by numbered id; what it computes is a ModelBody, under the same key of Kind::model_body.
struct ModelRecord {
  std::int64_t id = 0;
  Time created_at;
  std::string origin;
  std::size_t trees = 0;
  int depth = 0;
};

void fields(auto& io, codec::Is<ModelRecord> auto& m) { io(m.id, m.created_at, m.origin, m.trees, m.depth); }

struct ModelBody {
  std::optional<forest::Forest> forest;  // Absent if only ONNX Runtime can run it.
  std::string onnx;
};

void fields(auto& io, codec::Is<ModelBody> auto& m) { io(m.forest, m.onnx); }

struct ModelChange {
  Time at;
  std::int64_t live = 0;
};

void fields(auto& io, codec::Is<ModelChange> auto& c) { io(c.at, c.live); }

struct LiveModels {
  std::vector<std::int64_t> promoted;  // The last is live, and a rollback drops it.
  std::vector<ModelChange> history;
  bool retraining_is_paused = false;
  std::optional<Time> retrained_at;

  std::int64_t live() const { return promoted.empty() ? 0 : promoted.back(); }
};

void fields(auto& io, codec::Is<LiveModels> auto& l) {
  io(l.promoted, l.history, l.retraining_is_paused, l.retrained_at);
}

struct Variant {
  std::string name;
  std::string patch;
};

void fields(auto& io, codec::Is<Variant> auto& v) { io(v.name, v.patch); }

// Kind::experiment, by name. The numbers of its enumerations are stored.
struct Experiment {
  enum class Kind { split, interleave };
  std::string name;
  Kind kind = Kind::split;
  Event::Type metric = Event::Type::contact;
  std::array<Variant, 2> variants;  // The control first.
  Time started_at;
  std::optional<Time> stopped_at;
};

void fields(auto& io, codec::Is<Experiment> auto& e) {
  io(e.name, e.kind, e.metric, e.variants, e.started_at, e.stopped_at);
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
