
#include <unordered_set>

#include "engine/core.h"
#include "engine/erasures.h"
#include "engine/search_id.h"
#include "text/check.h"

namespace cerca {
namespace {

using store::LogKind;

// The batch without the records for which `erases` is true, or nothing if there are none.
std::optional<std::string> without(std::string_view body, const std::function<bool(codec::Reader&)>& erases,
                                   std::size_t& erased) {
  std::string kept;
  const std::size_t before = erased;
  for (codec::Reader reader(body); !reader.at_end();) {
    const std::string_view from = reader.rest();
    if (erases(reader)) {
      ++erased;
    } else {
      kept += from.substr(0, from.size() - reader.rest().size());
    }
  }
  return erased > before ? std::optional(std::move(kept)) : std::nullopt;
}

}  // namespace

std::size_t Engine::erase_user(const std::string& user_id) {
  text::check_id("user_id", user_id);
  core_->flush_log();
  std::size_t erased = 0;
  std::unordered_set<std::string> their_searches;
  SearchRequest request;
  search::Impression impression;
  Event event;
  const auto is_their_search = [&](codec::Reader& reader) {
    reader(request, impression);
    if (request.user_id == user_id) their_searches.insert(engine::id_of(impression));
    return request.user_id == user_id;
  };
  const auto is_their_event = [&](codec::Reader& reader) {
    reader(event);
    return event.user_id == user_id || their_searches.contains(event.search_id);
  };
  if (const auto log = core_->backend().connect_log(false)) {
    log->rewrite([&](const store::LogBatch& batch) {
      return batch.kind == LogKind::searches ? without(batch.body, is_their_search, erased)
                                             : without(batch.body, is_their_event, erased);
    });
  }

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
