#include "engine/erasures.h"

#include "search_log/batch.h"
#include "search_log/search_id.h"

#include "codec/secrets.h"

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

bool Erasures::refresh(store::Store& store) {
  const std::int64_t count = count_of_erasures(store);
  if (count == count_) return false;
  secret_ = store.get(Kind::setting, kSecretKey);
  store.scan_kind(Kind::setting, [&](const store::Record& record) {
    if (!record.key.starts_with(kPrefix)) return;
    const Time at = erased_at_[std::string(record.key)] = codec::decode<Time>(record.body);
    latest_ = std::max(latest_, at);
  });
  count_ = count;
  return !erased_at_.empty();
}

bool Erasures::cover(store::Store& store, std::string_view user_id, Time at) {
  const std::string key = key_of(store.get(Kind::setting, kSecretKey), user_id);
  return at <= load<Time>(store, Kind::setting, key);
}

std::optional<std::string> Erasures::applied_to(const store::LogBatch& batch, Removed& removed) const {
  const bool has_searches = batch.kind == store::LogKind::searches;
  if (erased_at_.empty() || (has_searches && batch.first > latest_)) return std::nullopt;
  std::string kept;
  const auto keep_unless = [&](bool is_erased, std::string_view record) {
    is_erased ? void(++removed.records) : void(kept += record);
  };
  if (has_searches) {
    search_log::for_each_search(
        batch.body, batch.format,
        [&](const SearchRequest& request, const Impression& impression, std::string_view record) {
          const bool is_erased = cover(request.user_id, impression.time);
          if (is_erased) removed.searches.insert(impression.search_id());
          keep_unless(is_erased, record);
        });
  } else {
    search_log::for_each_event(batch.body, batch.format, [&](const Event& event, std::string_view record) {
      keep_unless(cover(event.user_id, search_log::dated_by(event.search_id, *event.at)) ||
                      removed.searches.contains(event.search_id),
                  record);
    });
  }
  return kept.size() < batch.body.size() ? std::optional(std::move(kept)) : std::nullopt;
}

void Erasures::add(Session& session, std::string_view user_id) {
  save(session.store, Kind::setting, kCountKey, count_of_erasures(session.store) + 1);
  save(session.store, Kind::setting, key_of(session.store.get(Kind::setting, kSecretKey), user_id),
       session.now);
}

bool Erasures::cover(std::string_view user_id, Time at) const {
  if (user_id.empty() || at > latest_) return false;
  const auto erased = erased_at_.find(key_of(secret_, user_id));
  return erased != erased_at_.end() && at <= erased->second;
}

}  // namespace cerca::engine
