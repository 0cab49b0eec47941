#include "engine/core.h"
#include "engine/erasures.h"
#include "text/check.h"

namespace cerca {

std::size_t Engine::erase_user(const std::string& user_id) {
  text::check_id("user_id", user_id);
  core_->flush_log();
  // The fact comes first. Whoever appends after it obeys it, and what was appended before is rewritten here.
  const engine::Erasures erasures = core_->commit([&](engine::Session& session) {
    engine::Erasures::add(session, user_id);
    return engine::Erasures(session.store);
  });
  engine::Erasures::Removed removed;
  if (const auto log = core_->backend().connect_log(false))
    log->rewrite(Time::min(),
                 [&](const store::LogBatch& batch) { return erasures.applied_to(batch, removed); });

  // The rating itself stays: it is part of its provider's record.
  core_->commit([&](engine::Session& session) {
    std::vector<std::pair<std::string, engine::RatingRecord>> theirs;
    session.store.scan_kind(store::Kind::rating, [&](const store::Record& record) {
      auto rating = codec::decode<engine::RatingRecord>(record.body);
      if (rating.user_id == user_id || removed.searches.contains(rating.search_id))
        theirs.emplace_back(record.key, std::move(rating));
    });
    for (auto& [id, rating] : theirs) {
      rating.user_id.clear();
      rating.search_id.clear();
      engine::save(session.store, store::Kind::rating, id, rating);
    }
    removed.records += theirs.size();
  });
  return removed.records;
}

}  // namespace cerca
