#include "cerca/log_import.h"

#include <boost/unordered/unordered_flat_set.hpp>
#include <deque>

#include "engine/core.h"
#include "engine/erasures.h"
#include "search_log/batch.h"
#include "search_log/events.h"
#include "search_log/search_id.h"
#include "text/check.h"

namespace cerca {
namespace {

using engine::Core;
using store::LogKind;

std::uint64_t identity_hash(const Event& event) { return text::stable_hash(search_log::identity_of(event)); }

// Searches or events: those that the log has, and those that are to join them.
class Records {
 public:
  Records(store::Log& log, LogKind kind) : log_(log), kind_(kind) {
    log.scan(kind, Time::min(), [&](const store::LogBatch& batch) {
      if (kind == LogKind::events)
        return search_log::for_each_event(
            batch.body, batch.format, [&](const Event& event, auto) { seen_.insert(identity_hash(event)); });
      search_log::for_each_search(
          batch.body, batch.format,
          [&](const auto&, const Impression& impression, auto) { seen_.insert(impression.serial); });
    });
  }

  // Where the caller is to write the record; null for a copy.
  std::string* add(store::Worth worth, Time time, std::uint64_t identity) {
    return seen_.insert(identity).second ? &added_.emplace_back(worth, time, identity).bytes : nullptr;
  }

  // In order of time, as retention drops whole batches and training keeps the last searches.
  std::size_t store(const store::Log::Edit& edit) {
    constexpr std::size_t kBatchBytes = 1 << 20;
    std::ranges::sort(added_, {}, [](const Record& record) {
      return std::tuple(record.worth, record.time, record.identity);
    });
    for (auto next = added_.begin(); next != added_.end();) {
      const Time first = next->time;
      const store::Worth worth = next->worth;
      std::string body;
      for (; next != added_.end() && next->worth == worth && body.size() < kBatchBytes; ++next)
        body += next->bytes;
      log_.append({kind_, first, std::prev(next)->time, body, kStoreFormat, worth},
                  store::Log::Durability::power_cut, edit);
    }
    return std::exchange(added_, {}).size();
  }

 private:
  struct Record {
    store::Worth worth;
    Time time;
    std::uint64_t identity;
    std::string bytes;
  };

  store::Log& log_;
  LogKind kind_;
  boost::unordered_flat_set<std::uint64_t> seen_;
  std::deque<Record> added_;
};

// The latest stars count, whatever the order of the files, and a withdrawal is for good.
// Returns whether anything changed.
bool store_rating(store::Store& store, const LoggedRating& logged) {
  const Rating& rating = logged.rating;
  const auto earlier = engine::load<engine::RatingRecord>(store, store::Kind::rating, rating.id);
  if (earlier && (!earlier->imported_as_of || earlier->withdrawn)) return false;
  engine::RatingRecord record = earlier.value_or(engine::RatingRecord{.at = logged.at});
  record.withdrawn = logged.withdrawn;
  if (logged.at > record.imported_as_of) {
    record.imported_as_of = logged.at;
    record.provider_id = rating.provider_id;
    record.stars = rating.stars;
  }
  record.at = std::min(record.at, logged.at);
  if (!engine::is_erased(store, rating.user_id, search_log::dated_by(rating.search_id, record.at))) {
    if (record.search_id.empty()) record.search_id = rating.search_id;
    if (record.user_id.empty()) record.user_id = rating.user_id;
  }
  if (earlier && codec::encode(record) == codec::encode(*earlier)) return false;
  engine::save(store, store::Kind::rating, rating.id, record);
  return true;
}

void check_features(const Impression& impression) {
  const MoreFeatures& more = impression.more_features;
  const auto is_named = [&](std::uint32_t position) { return position < more.names.size(); };
  const bool has_more_in_order =
      more.ends.empty() ||
      (more.ends.size() == impression.shown.size() && std::ranges::is_sorted(more.ends) &&
       more.ends.back() == more.values.size() && more.name_positions.size() == more.values.size() &&
       std::ranges::all_of(more.name_positions, is_named));
  if (impression.feature_values.size() != impression.shown.size() * kFeatureNames.size() ||
      !has_more_in_order)
    throw Error("wrong_count_of_features", {{"field", "features"}});
}

void check_timed_event(const Event& event, Time now) {
  search_log::check_event(event, now);
  if (!event.at) throw Error("required", {{"field", "at"}});
}

}  // namespace

struct LogImporter::Pending {
  Engine engine;
  std::unique_ptr<store::Log> log = Core::of(engine).backend().connect_log(true);
  engine::Erasures erasures;  // As they were at the start, so that what they cover is not counted.
  Records searches{*log, LogKind::searches};
  Records events{*log, LogKind::events};
  std::vector<LoggedRating> ratings;
  std::size_t duplicates = 0;
};

LogImporter::LogImporter(Engine& engine) {
  flush_log(engine);
  pending_ = std::make_unique<Pending>(engine);
  Core::of(engine).read([&](store::Store& store) { pending_->erasures.refresh(store); });
}

LogImporter::~LogImporter() = default;

void LogImporter::add(const SearchRequest& request, const Impression& impression) {
  text::check_time("search_id", impression.time);
  text::check_range("variant", impression.variant, 0, 1);
  text::check_range("position", impression.first_position, 1, kMaxPagingDepth + 1);
  check_features(impression);
  if (pending_->erasures.cover(request.user_id, impression.time)) return;
  std::string* bytes =
      pending_->searches.add(engine::worth_of(impression), impression.time, impression.serial);
  if (bytes == nullptr) return void(++pending_->duplicates);
  search_log::append_search(*bytes, request, impression);
  bytes->shrink_to_fit();
}

void LogImporter::add(const Event& event) {
  check_timed_event(event, pending_->engine.now());
  if (pending_->erasures.cover(event.user_id, *event.at)) return;
  std::string* bytes = pending_->events.add(engine::worth_of(event), *event.at, identity_hash(event));
  if (bytes == nullptr) return void(++pending_->duplicates);
  search_log::append_event(*bytes, event);
  bytes->shrink_to_fit();
}

void LogImporter::add(LoggedRating logged) {
  logged.withdrawn ? text::check_id("id", logged.rating.id) : check_rating(logged.rating);
  pending_->ratings.push_back(std::move(logged));
}

LogImportSummary LogImporter::commit() {
  const store::Log::Edit edit = engine::leave_out_erased(Core::of(pending_->engine).reader());
  LogImportSummary summary{.searches = pending_->searches.store(edit),
                           .events = pending_->events.store(edit),
                           .duplicates = std::exchange(pending_->duplicates, 0)};
  std::vector<LoggedRating> ratings = std::exchange(pending_->ratings, {});
  // A rating may be withdrawn within its own millisecond.
  std::ranges::stable_sort(ratings, {}, [](const LoggedRating& r) { return std::pair(r.at, r.withdrawn); });
  Core::of(pending_->engine).commit([&](engine::Session& session) {
    for (const LoggedRating& rating : ratings)
      ++(store_rating(session.store, rating) ? summary.ratings : summary.duplicates);
  });
  Core::of(pending_->engine).record_keeper();
  return summary;
}

void record_past_hires(Engine& engine, std::span<const Event> hires) {
  const Time now = engine.now();
  std::string batch;
  for (const Event& hire : hires) {
    check_timed_event(hire, now);
    search_log::append_event(batch, hire);
  }
  // One batch, so that it is all or nothing; dated today, so that it is kept as long as today's searches.
  Core::of(engine).backend().connect_log(true)->append(
      {LogKind::events, now, now, batch, kStoreFormat, store::Worth::hire}, store::Log::Durability::power_cut,
      engine::leave_out_erased(Core::of(engine).reader()));
  Core::of(engine).record_keeper();
}

}  // namespace cerca
