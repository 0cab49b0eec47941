
#include <unordered_set>

#include "engine/core.h"
#include "engine/erasures.h"
#include "search_log/batch.h"
#include "text/check.h"

namespace cerca {

std::size_t Engine::erase_user(const std::string& user_id) {
  text::check_id("user_id", user_id);
  core_->flush_log();
  std::size_t erased = 0;
  std::unordered_set<std::string> their_searches;
  const auto without_user = [&](const store::LogBatch& batch) {
    std::string kept;
    const auto keep_unless = [&](bool is_theirs, std::string_view record) {
      is_theirs ? void(++erased) : void(kept += record);
    };
    if (batch.kind == store::LogKind::searches) {
      search_log::for_each_search(
          batch.body, batch.format,
          [&](const SearchRequest& request, const Impression& impression, std::string_view record) {
            if (request.user_id == user_id) their_searches.insert(impression.search_id());
            keep_unless(request.user_id == user_id, record);
          });
    } else {
      search_log::for_each_event(batch.body, batch.format, [&](const Event& event, std::string_view record) {
        keep_unless(event.user_id == user_id || their_searches.contains(event.search_id), record);
      });
    }
    return kept.size() < batch.body.size() ? std::optional(std::move(kept)) : std::nullopt;
  };
  if (const auto log = core_->backend().connect_log(false)) log->rewrite(without_user);

  // The rating itself stays: it is part of its provider's record.
  core_->commit([&](engine::Session& session) {
    std::vector<std::pair<std::string, engine::RatingRecord>> theirs;
    session.store.scan_kind(store::Kind::rating, [&](const store::Record& record) {
      auto rating = codec::decode<engine::RatingRecord>(record.body);
      if (rating.user_id == user_id || their_searches.contains(rating.search_id))
        theirs.emplace_back(record.key, std::move(rating));
    });
    for (auto& [id, rating] : theirs) {
      rating.user_id.clear();
      rating.search_id.clear();
      engine::save(session.store, store::Kind::rating, id, rating);
    }
    erased += theirs.size();
    engine::Erasures::add(session, user_id);
  });
  return erased;
}

}  // namespace cerca
