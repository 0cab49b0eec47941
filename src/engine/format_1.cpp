// Format 1's records had no tags: the order of the values here is that format, and never changes.
#include "engine/format_1.h"

#include <set>

#include "config/config.h"
#include "engine/records.h"
#include "json/writer.h"
#include "text/time.h"

namespace cerca::engine {
namespace {

class Format1Reader {
 public:
  explicit Format1Reader(std::string_view body) : in_(body) {}

  template <class T>
  T decoded() {
    T value{};
    read(value);
    return value;
  }

  template <class T>
  std::string upgraded() {
    return codec::encode(decoded<T>());
  }

 private:
  void read_all(auto&... values) { (read(values), ...); }

  // Plain values are written as they still are.
  template <class T>
    requires codec::Whole<T> || codec::Text<T> || std::floating_point<T>
  void read(T& value) {
    in_(value);
  }

  template <class T>
  void read(std::optional<T>& value) {
    bool is_present = false;
    in_(is_present);
    if (is_present) read(value.emplace());
  }

  template <class T>
  void read(std::vector<T>& values) {
    values.resize(in_.count());
    for (T& value : values) read(value);
  }

  template <class T, std::size_t kSize>
  void read(std::array<T, kSize>& values) {
    for (T& value : values) read(value);
  }

  void read(Place& p) { read_all(p.lat, p.lon); }
  void read(Listing& l) { read_all(l.category, l.subcategory, l.price, l.place, l.public_place); }

  void read(ProviderRecord& record) {
    Provider& p = record.provider;
    read_all(record.deleted, record.generation, p.version);
    if (record.deleted) return;
    read_all(p.active, p.stars, p.name, p.place, p.neighborhood, p.listings, p.last_active, p.availability,
             p.hours, p.service_radius_km, p.response_minutes, p.completion_rate, p.tags, p.attributes,
             record.synced_fields);
    json::put_on_one_line(p.attributes);
    // The fields' bits were in the order of their tags, but counted from 0.
    record.synced_fields <<= 1;
  }

  void read(RatingRecord& r) {
    read_all(r.provider_id, r.generation, r.stars, r.withdrawn, r.at, r.search_id, r.user_id, r.earlier_stars,
             r.imported_as_of);
  }

  void read(Priors& p) { read_all(p.mean, p.weight); }
  void read(PriorsStep& s) { read_all(s.cause, s.at, s.priors); }
  void read(PriorsRecord& p) { read_all(p.learned, p.stepped_at, p.set_by_load, p.steps); }
  void read(Neighborhood& n) { read_all(n.name, n.rings); }
  void read(ConfigVersion& c) { read_all(c.version, c.saved_at, c.json); }
  void read(Key& k) { read_all(k.sha256, k.role, k.name, k.created_at); }
  void read(ModelInfo& m) { read_all(m.id, m.created_at, m.origin, m.trees, m.depth); }
  void read(TreeNode& n) { read_all(n.feature, n.value, n.missing_goes_left, n.left, n.right); }
  void read(Forest& f) { read_all(f.base, f.trees); }
  void read(Model& m) { read_all(m.forest, m.onnx); }
  void read(ModelChange& c) { read_all(c.at, c.live); }
  void read(LiveModels& l) { read_all(l.promoted, l.history, l.retraining_is_paused, l.retrained_at); }
  void read(Variant& v) { read_all(v.name, v.patch); }
  void read(Experiment& e) { read_all(e.name, e.kind, e.metric, e.variants, e.started_at, e.stopped_at); }
  void read(SyncedSettings& s) { read_all(s.patch, s.undo); }

  void read(SyncPosition& p) {
    read_all(p.rules, p.market, p.epoch, p.read_time_us, p.resume_token, p.stored_at, p.documents,
             p.was_ever_full, p.supplies_ratings);
  }

  codec::Reader in_;
};

// Every tag was public in format 1, and apps may filter by them.
std::string patch_for_public_tags(store::Store& store) {
  std::set<std::string> tags;
  store.scan_since(0, store::kEveryKind, [&](const store::Record& record) {
    if (record.kind == store::Kind::provider && !record.body.empty())
      tags.insert_range(Format1Reader(record.body).decoded<ProviderRecord>().provider.tags);
  });
  if (tags.empty()) return {};
  return R"({"privacy": {"public_tags": )" + json::to_json(std::vector(std::from_range, tags)) + "}}";
}

std::string config_body(ConfigVersion saved, const std::string& patch) {
  saved.json = config::patched(*config::parse(saved.json), patch.empty() ? "{}" : patch)->json;
  return codec::encode(ConfigRecord{saved});
}

std::string upgraded_body(const store::Record& record, const std::string& config_patch) {
  if (record.body.empty()) return {};
  Format1Reader reader(record.body);
  switch (record.kind) {
    using enum store::Kind;
    case provider: return reader.upgraded<ProviderRecord>();
    case rating: return reader.upgraded<RatingRecord>();
    case config: return config_body(reader.decoded<ConfigVersion>(), config_patch);
    case priors: return reader.upgraded<PriorsStep>();
    case key: return reader.upgraded<Key>();
    case model: return reader.upgraded<ModelInfo>();
    case model_body: return reader.upgraded<Model>();
    case experiment: return reader.upgraded<Experiment>();
    case setting:
      if (record.key == kPriorsKey) return reader.upgraded<PriorsRecord>();
      if (record.key == kNeighborhoodsKey) return reader.upgraded<std::vector<Neighborhood>>();
      if (record.key == kLiveModelsKey) return reader.upgraded<LiveModels>();
      break;
    case sync:
      if (record.key == kSyncedSettingsKey) return reader.upgraded<SyncedSettings>();
      if (record.key == kProvidersPositionKey || record.key == kWeightsPositionKey)
        return reader.upgraded<SyncPosition>();
      break;
    default: break;  // Format 1 had no other.
  }
  // The rest are one plain value each.
  return std::string(record.body);
}

}  // namespace

RatingRecord decode_format_1_rating(std::string_view body) {
  return Format1Reader(body).decoded<RatingRecord>();
}

std::string format_1_rating_without_links(std::string_view body) {
  const RatingRecord r = decode_format_1_rating(body);
  const auto start_with = [&](const std::string& search_id, const std::string& user_id) {
    std::string start;
    codec::Writer{start}(r.provider_id, r.generation, r.stars, r.withdrawn, r.at, search_id, user_id);
    return start;
  };
  return start_with("", "").append(body.substr(start_with(r.search_id, r.user_id).size()));
}

Migration migration_from_format_1(store::Store& store) {
  const std::string patch = patch_for_public_tags(store);
  Migration migration{[patch](const store::Record& record) { return upgraded_body(record, patch); }};
  if (!patch.empty() && store.get(store::Kind::setting, kConfigVersionKey).empty()) {
    migration.added = {
        {store::Kind::config, numbered_key(1), config_body({1, text::now(), "{}"}, patch)},
        {store::Kind::setting, std::string(kConfigVersionKey), codec::encode(std::int64_t{1})}};
  }
  return migration;
}

}  // namespace cerca::engine
