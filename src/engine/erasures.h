#pragma once

#include <unordered_set>

#include "engine/reads.h"
#include "engine/session.h"
#include "text/hash.h"

// Who was erased, and when, so that no import, retry or other replica can bring them back. Of each id, only a
// keyed hash is kept.
namespace cerca::engine {

void add_erasure(Session& session, std::string_view user_id);

// One that a wrong clock dated in the future would cover all that its user does until then.
void redate_future_erasures(Session& session);

// Whether what the user did at that time has been erased.
bool is_erased(store::Store& store, std::string_view user_id, Time at);

// Of Kind::setting. It has a value while the store's files may hold old copies of the user's ratings.
std::string purge_owed_key(store::Store& store, std::string_view user_id);

// All of them, in memory.
class Erasures {
 public:
  // Quick if there is no new one.
  void refresh(store::Store& store);
  bool cover(std::string_view user_id, Time at) const;
  Time latest() const { return latest_; }

 private:
  std::pair<std::int64_t, std::int64_t> read_at_;  // The store's incarnation, and its count of erasures.
  Time latest_ = Time::min();
  std::string secret_;
  text::Map<Time> erased_at_;
};

// For Log::append: takes out of a batch what has been erased by then.
store::Log::Edit leave_out_erased(ReadStore read_store);

// Takes users' searches and events out of batches, and with a search go its events, if those come later.
class LogEraser {
 public:
  using IsErased = std::function<bool(std::string_view user_id, Time at)>;
  explicit LogEraser(IsErased is_erased) : is_erased_(std::move(is_erased)) {}

  // A Log::Edit.
  std::optional<std::string> operator()(const store::LogBatch& batch);

  std::size_t records_removed() const { return records_removed_; }
  bool has_removed_search(const std::string& id) const { return searches_.contains(id); }

 private:
  IsErased is_erased_;
  std::size_t records_removed_ = 0;
  std::unordered_set<std::string> searches_;
};

}  // namespace cerca::engine
