#include <boost/unordered/unordered_flat_set.hpp>
#include <deque>

#include "api/log_message_reader.h"
#include "engine/core.h"
#include "engine/erasures.h"
#include "files/log_files.h"
#include "files/message_file.h"
#include "files/read_file.h"
#include "search/impression.h"

namespace cerca::files {
namespace {

using api::LoggedRating;
using api::LogRecord;
using store::LogKind;

// Searches or events: those that the log has, and those that are to join them.
class Records {
 public:
  Records(store::Log& log, LogKind kind) : log_(log), kind_(kind) {
    log.scan(kind, Time::min(), [&](const store::LogBatch& batch) {
      for (codec::Reader reader(batch.body); !reader.at_end();)
        seen_.insert(api::read_identity(kind, reader));
    });
  }

  // False for a copy.
  bool add(LogRecord record) {
    const bool is_new = seen_.insert(record.identity).second;
    if (is_new) added_.push_back(std::move(record));
    return is_new;
  }

  // In order of time, as retention drops whole batches and training keeps the last searches.
  std::size_t store() {
    constexpr std::size_t kBatchBytes = 1 << 20;
    std::ranges::sort(added_, {},
                      [](const LogRecord& record) { return std::pair(record.time, record.identity); });
    for (auto next = added_.begin(); next != added_.end();) {
      const Time first = next->time;
      std::string body;
      for (; next != added_.end() && body.size() < kBatchBytes; ++next) body += next->bytes;
      log_.append({kind_, first, std::prev(next)->time, body});
    }
    return added_.size();
  }

 private:
  store::Log& log_;
  LogKind kind_;
  boost::unordered_flat_set<std::uint64_t> seen_;
  std::deque<LogRecord> added_;
};

std::string user_of(const LogRecord& record) {
  return record.kind == LogKind::searches ? codec::decode<SearchRequest>(record.bytes).user_id
                                          : codec::decode<Event>(record.bytes).user_id;
}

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
  if (record.search_id.empty()) record.search_id = rating.search_id;
  if (record.user_id.empty()) record.user_id = rating.user_id;
  if (earlier && codec::encode(record) == codec::encode(*earlier)) return false;
  engine::save(store, store::Kind::rating, rating.id, record);
  return true;
}

}  // namespace

LogImport import_log(Engine& engine, std::span<const std::string> paths,
                     const std::function<void(const Error&)>& on_bad) {
  const auto log = engine.core().backend().connect_log(true);
  Records searches(*log, LogKind::searches);
  Records events(*log, LogKind::events);
  std::vector<LoggedRating> ratings;
  LogImport counts;
  const engine::Erasures erasures =
      engine.core().read([](store::Store& store) { return engine::Erasures(store); });
  const auto take = [&, now = engine.core().now()](const json::Value& message) {
    auto content = api::read_message(message, now);
    if (LoggedRating* logged = std::get_if<LoggedRating>(&content)) {
      if (erasures.cover(logged->rating.user_id, logged->at))
        logged->rating.user_id = logged->rating.search_id = "";
      return ratings.push_back(std::move(*logged));
    }
    auto& record = std::get<LogRecord>(content);
    if (erasures.cover(user_of(record), record.time)) return;
    Records& records = record.kind == LogKind::searches ? searches : events;
    counts.duplicates += records.add(std::move(record)) ? 0 : 1;
  };
  for (const std::string& path : paths) {
    std::string bytes = read_file(path);
    const auto in_file = [&](const Error& error) { return error.within("in_source", {{"source", path}}); };
    try {
      for_each_message(std::move(bytes), take, [&](const Error& error) {
        if (!on_bad) throw error.within("or_skip_bad");
        ++counts.bad;
        on_bad(in_file(error));
      });
    } catch (const Error& error) {
      throw in_file(error).within("nothing_stored");
    }
  }
  counts.searches = searches.store();
  counts.events = events.store();
  std::ranges::stable_sort(ratings, {}, &LoggedRating::at);
  engine.core().commit([&](engine::Session& session) {
    for (const LoggedRating& rating : ratings)
      ++(store_rating(session.store, rating) ? counts.ratings : counts.duplicates);
  });
  return counts;
}

}  // namespace cerca::files
