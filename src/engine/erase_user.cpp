#include "engine/core.h"
#include "engine/erasures.h"
#include "engine/format_1.h"
#include "text/check.h"

namespace cerca {
namespace {

using engine::RatingRecord;
using store::Kind;
using store::Store;

// Takes one user out of a store's log, ratings and files, whatever their records' dates.
class Sweep {
 public:
  Sweep(store::Backend& backend, const std::string& user_id)
      : backend_(backend),
        store_(backend.connect()),
        user_id_(user_id),
        eraser_([&](std::string_view id, Time /*at*/) { return id == user_id; }) {}

  std::string secret() {
    const store::Transaction reading(*store_, store::Access::read);
    return std::string(store_->get(Kind::setting, engine::kSecretKey));
  }

  // Returns how many searches, events and ratings were theirs.
  std::size_t run() {
    const auto log = backend_.connect_log(false);
    if (log) log->rewrite(std::ref(eraser_));
    const std::vector<std::string> ratings = their_ratings();
    if (!ratings.empty()) unlink(ratings);
    if (log) log->purge(user_id_);
    purge_ratings_if_owed();
    return eraser_.records_removed() + ratings.size();
  }

 private:
  std::vector<std::string> their_ratings() {
    const store::Transaction reading(*store_, store::Access::read);
    std::vector<std::string> ids;
    store_->scan_kind(Kind::rating, [&](const store::Record& record) {
      const RatingRecord rating = backend_.format() == 1 ? engine::decode_format_1_rating(record.body)
                                                         : codec::decode<RatingRecord>(record.body);
      if (rating.user_id == user_id_ || eraser_.has_removed_search(rating.search_id))
        ids.emplace_back(record.key);
    });
    return ids;
  }

  std::string without_links(std::string_view body) const {
    if (backend_.format() == 1) return engine::format_1_rating_without_links(body);
    auto rating = codec::decode<RatingRecord>(body);
    rating.user_id = rating.search_id = "";
    return codec::encode(rating);
  }

  // The rating itself stays: it is part of its provider's record.
  void unlink(std::span<const std::string> ids) {
    store::Transaction writing(*store_, store::Access::write);
    for (const std::string& id : ids)
      store_->put(Kind::rating, id, without_links(store_->get(Kind::rating, id)));
    engine::save(*store_, Kind::setting, engine::purge_owed_key(*store_, user_id_), std::int64_t{1});
    writing.commit();
  }

  // It is slow, so it is left out for a user who rated nobody. The mark outlasts a sweep that is killed.
  void purge_ratings_if_owed() {
    std::string mark;
    {
      const store::Transaction reading(*store_, store::Access::read);
      mark = engine::purge_owed_key(*store_, user_id_);
      if (store_->get(Kind::setting, mark).empty()) return;
    }
    backend_.purge(user_id_);
    store::Transaction writing(*store_, store::Access::write);
    store_->put(Kind::setting, mark, "");
    writing.commit();
  }

  store::Backend& backend_;
  const std::unique_ptr<Store> store_;
  const std::string& user_id_;
  engine::LogEraser eraser_;
};

}  // namespace

std::size_t Engine::erase_user(const std::string& user_id) {
  text::check_id("user_id", user_id);
  core_->flush_log();
  // The fact comes first. Whoever writes after it obeys it, and what was written before is swept here.
  core_->commit([&](engine::Session& session) {
    engine::add_erasure(session, user_id);
    engine::forget_user(session, user_id);
  });
  Sweep sweep(core_->backend(), user_id);
  const std::size_t removed = sweep.run();
  for (const auto& copy : core_->backend().kept_copies()) {
    // It may be of another store that once had this name.
    if (Sweep of_copy(*copy, user_id); of_copy.secret() == sweep.secret()) of_copy.run();
  }
  return removed;
}

}  // namespace cerca
