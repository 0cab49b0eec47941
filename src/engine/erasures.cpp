#include "engine/erasures.h"

#include "codec/secrets.h"

namespace cerca::engine {
namespace {

using store::Kind;

// Of Kind::setting.
constexpr std::string_view kPrefix = "erased/";

std::string key_of(std::string_view secret, std::string_view user_id) {
  return std::string(kPrefix) + std::to_string(codec::signature(secret, user_id));
}

}  // namespace

Erasures::Erasures(store::Store& store) : secret_(store.get(Kind::setting, kSecretKey)) {
  store.scan_kind(Kind::setting, [&](const store::Record& record) {
    if (record.key.starts_with(kPrefix)) erased_at_.emplace(record.key, codec::decode<Time>(record.body));
  });
}

void Erasures::add(Session& session, std::string_view user_id) {
  save(session.store, Kind::setting, key_of(session.store.get(Kind::setting, kSecretKey), user_id),
       session.now);
}

bool Erasures::cover(std::string_view user_id, Time at) const {
  const auto erased = erased_at_.find(key_of(secret_, user_id));
  return erased != erased_at_.end() && at <= erased->second;
}

}  // namespace cerca::engine
