#include <algorithm>

#include "engine/erasures.h"
#include "engine/writes.h"
#include "search_log/search_id.h"
#include "text/check.h"
#include "text/fold.h"

namespace cerca::engine {
namespace {

using store::Kind;

void add_rating(Stars& totals, double stars) {
  std::ranges::transform(totals, stars_from_mean(stars, 1), totals.begin(), std::plus());
}

void take_rating_back(Stars& totals, double stars) {
  constexpr double kDust = 1e-9;
  const double count = rating_count(totals);
  const double sum = count * mean_rating(totals).value_or(0);
  std::ranges::transform(totals, stars_from_mean(stars, 1), totals.begin(), std::minus());
  if (std::ranges::min(totals) < -kDust) {
    // The totals were since replaced by a mean and a count, which do not keep this rating's own star.
    totals =
        count > 1 ? stars_from_mean(std::clamp((sum - stars) / (count - 1), 1.0, 5.0), count - 1) : Stars{};
  }
  std::ranges::replace_if(totals, [](double total) { return total < kDust; }, 0.0);
}

// Otherwise the rating only labels its search.
bool moves_totals(const RatingRecord& rating, const StoredProvider& stored) {
  return !rating.imported_as_of && !stored.record.is_synced(schema::field_named("stars"));
}

}  // namespace

Outcome apply(Session& session, const Rating& rating) {
  check_rating(rating);
  const auto earlier = load<RatingRecord>(session.store, Kind::rating, rating.id);
  if (earlier && earlier->provider_id != rating.provider_id) {
    throw Error("rating_id_taken", {{"field", "id"}, {"id", rating.id}});
  }
  if (earlier && earlier->withdrawn) return Outcome::stale;
  if (earlier && !rating.insists && earlier->stars != rating.stars &&
      std::ranges::contains(earlier->earlier_stars, rating.stars))
    return Outcome::stale;
  const bool is_erased =
      engine::is_erased(session.store, rating.user_id,
                        search_log::dated_by(rating.search_id, earlier ? earlier->at : session.now));
  const bool adds_links = earlier && !is_erased &&
                          ((earlier->search_id.empty() && !rating.search_id.empty()) ||
                           (earlier->user_id.empty() && !rating.user_id.empty()));
  if (earlier && earlier->stars == rating.stars && !adds_links) return Outcome::unchanged;

  StoredProvider stored(session.store, rating.provider_id);
  stored.require_live("provider_id");
  if (earlier && earlier->generation != stored.record.generation) return Outcome::stale;
  RatingRecord record = earlier.value_or(RatingRecord{
      .provider_id = rating.provider_id, .generation = stored.record.generation, .at = session.now});
  if (earlier && earlier->stars != rating.stars &&
      !std::ranges::contains(record.earlier_stars, earlier->stars))
    record.earlier_stars.push_back(earlier->stars);
  if (record.stars != rating.stars && moves_totals(record, stored)) {
    if (earlier) take_rating_back(stored.record.provider.stars, earlier->stars);
    add_rating(stored.record.provider.stars, rating.stars);
  }
  record.stars = rating.stars;
  if (record.search_id.empty() && !is_erased) record.search_id = rating.search_id;
  if (record.user_id.empty() && !is_erased) record.user_id = rating.user_id;
  stored.save();
  save(session.store, Kind::rating, rating.id, record);
  return earlier ? Outcome::updated : Outcome::created;
}

Outcome apply(Session& session, const WithdrawRating& withdrawal) {
  auto record = load<RatingRecord>(session.store, Kind::rating, withdrawal.id);
  if (!record) throw Error("unknown_rating", {{"field", "id"}, {"id", withdrawal.id}});
  if (record->withdrawn) return Outcome::unchanged;
  if (StoredProvider stored(session.store, record->provider_id);
      stored.is_live() && stored.record.generation == record->generation && moves_totals(*record, stored)) {
    take_rating_back(stored.record.provider.stars, record->stars);
    stored.save();
  }
  record->withdrawn = true;
  save(session.store, Kind::rating, withdrawal.id, *record);
  return Outcome::deleted;
}

}  // namespace cerca::engine
