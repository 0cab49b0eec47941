#include "engine/erasures.h"

#include "codec/secrets.h"
#include "search_log/batch.h"
#include "search_log/search_id.h"

namespace cerca::engine {
namespace {

using store::Kind;

// Of Kind::setting.
constexpr std::string_view kPrefix = "erased/";
constexpr std::string_view kCountKey = "erasures";

std::int64_t count_of_erasures(store::Store& store) {
  return load<std::int64_t>(store, Kind::setting, kCountKey).value_or(0);
}

std::string key_of(std::string_view secret, std::string_view user_id) {
  return std::string(kPrefix) + std::to_string(codec::signature(secret, user_id));
}

}  // namespace

void add_erasure(Session& session, std::string_view user_id) {
  const std::string key = key_of(session.store.get(Kind::setting, kSecretKey), user_id);
  const Time earlier = load<Time>(session.store, Kind::setting, key).value_or(Time::min());
  save(session.store, Kind::setting, key, std::max(earlier, session.now));
  save(session.store, Kind::setting, kCountKey, count_of_erasures(session.store) + 1);
}

void redate_future_erasures(Session& session) {
  std::vector<std::string> keys;
  session.store.scan_kind(Kind::setting, [&](const store::Record& record) {
    if (record.key.starts_with(kPrefix) &&
        codec::decode<Time>(record.body) > session.now + std::chrono::days(1))
      keys.emplace_back(record.key);
  });
  for (const std::string& key : keys) save(session.store, Kind::setting, key, session.now);
  if (!keys.empty()) save(session.store, Kind::setting, kCountKey, count_of_erasures(session.store) + 1);
}

bool is_erased(store::Store& store, std::string_view user_id, Time at) {
  if (user_id.empty()) return false;
  const std::string key = key_of(store.get(Kind::setting, kSecretKey), user_id);
  return at <= load<Time>(store, Kind::setting, key);
}

std::string purge_owed_key(store::Store& store, std::string_view user_id) {
  return "unpurged/" + key_of(store.get(Kind::setting, kSecretKey), user_id);
}

void Erasures::refresh(store::Store& store) {
  const std::pair moment(store.incarnation(), count_of_erasures(store));
  if (moment == read_at_) return;
  secret_ = store.get(Kind::setting, kSecretKey);
  store.scan_kind(Kind::setting, [&](const store::Record& record) {
    if (!record.key.starts_with(kPrefix)) return;
    const Time at = erased_at_[std::string(record.key)] = codec::decode<Time>(record.body);
    latest_ = std::max(latest_, at);
  });
  read_at_ = moment;
}

bool Erasures::cover(std::string_view user_id, Time at) const {
  if (user_id.empty() || at > latest_) return false;
  const auto erased = erased_at_.find(key_of(secret_, user_id));
  return erased != erased_at_.end() && at <= erased->second;
}

store::Log::Edit leave_out_erased(ReadStore read_store) {
  return [read_store = std::move(read_store),
          erasures = Erasures()](const store::LogBatch& batch) mutable -> std::optional<std::string> {
    read_store([&](store::Store& store) { erasures.refresh(store); });
    // An event may be dated before its batch.
    if (erasures.latest() <= Time::min() ||
        (batch.kind == store::LogKind::searches && batch.first > erasures.latest()))
      return {};
    return LogEraser(std::bind_front(&Erasures::cover, &erasures))(batch);
  };
}

std::optional<std::string> LogEraser::operator()(const store::LogBatch& batch) {
  std::string kept;
  const auto keep_unless = [&](bool is_erased, std::string_view record) {
    is_erased ? void(++records_removed_) : void(kept += record);
  };
  if (batch.kind == store::LogKind::searches) {
    search_log::for_each_search(
        batch.body, batch.format,
        [&](const SearchRequest& request, const Impression& impression, std::string_view record) {
          const bool is_erased = is_erased_(request.user_id, impression.time);
          if (is_erased) searches_.insert(impression.search_id());
          keep_unless(is_erased, record);
        });
  } else {
    search_log::for_each_event(batch.body, batch.format, [&](const Event& event, std::string_view record) {
      keep_unless(is_erased_(event.user_id, search_log::dated_by(event.search_id, *event.at)) ||
                      has_removed_search(event.search_id),
                  record);
    });
  }
  return kept.size() < batch.body.size() ? std::optional(std::move(kept)) : std::nullopt;
}

}  // namespace cerca::engine
