#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cerca/cells.h"
#include "cerca/engine.h"

// The log of searches served, and of what customers then did. An engine keeps one with OpenOptions::log.
namespace cerca {

// The resolution of the user's cell in the log, and of the feature `ring`.
inline constexpr int kLogResolution = 7;

struct ShownResult {
  std::string_view provider_id;
  bool by_rival = false;  // In an interleaved page, placed by the second variant.
  bool explored = false;
  float score = 0;        // The formula's.
  float model_score = 0;  // NaN unless a model chose its place.
  float idle_hours = 0;   // NaN if never active.
  float distance_signal = 0;
  float reputation_signal = 0;
};

// The features after the 15, of each result of a page. Missing values are left out.
struct MoreFeatures {
  std::vector<std::string> names;
  std::vector<std::uint32_t> name_positions;  // One for each value.
  std::vector<float> values;
  std::vector<std::uint32_t> ends;  // Of each result's values. Empty if no result has any.

  void add(std::uint32_t name_position, float value) {
    name_positions.push_back(name_position);
    values.push_back(value);
  }
  void end_result() { ends.push_back(static_cast<std::uint32_t>(values.size())); }

  // Calls `visit(position of the name, value)`.
  void for_each(std::size_t result, auto&& visit) const {
    if (ends.empty()) return;
    for (std::uint32_t i = result == 0 ? 0 : ends[result - 1]; i < ends[result]; ++i)
      visit(name_positions[i], values[i]);
  }
  std::vector<NamedFeature> of(std::size_t result) const {
    std::vector<NamedFeature> named;
    for_each(result, [&](std::uint32_t name, float value) { named.push_back({names[name], value}); });
    return named;
  }
};

// Which side of learning.holdout a user is on, while a model is live. The numbers are stored.
enum class HoldoutSide : std::uint8_t { none, formula, model };

// One page as it was served. It does not own its texts, which last only for the call that it is given to.
// The request that goes with it has only what decided the list, and no place.
struct Impression {
  std::uint64_t serial = 0;  // With `time`, the search's id.
  Time time;
  Cell cell{};
  std::int64_t config_version = 0;
  std::int64_t model = 0;
  std::string_view experiment;  // Empty if it counts in none.
  std::uint8_t variant = 0;
  std::string_view category;  // As asked for, or as understood.
  std::string_view subcategory;
  double radius_km = 0;
  std::optional<Notice::Code> notice;
  std::uint32_t first_position = 1;
  std::vector<ShownResult> shown;
  std::vector<float> feature_values;  // The 15 of each result in turn.
  bool is_vouched = true;
  // Typed words, rather than the formula or a model, chose who came first. Such a page judges no model.
  bool is_ordered_by_words = false;
  MoreFeatures more_features;
  HoldoutSide holdout = HoldoutSide::none;

  std::string search_id() const;
  // Of `shown[result]`.
  std::span<const float> features(std::size_t result) const {
    return std::span(feature_values).subspan(result * kFeatureNames.size(), kFeatureNames.size());
  }
};

// How far a customer went with a result.
enum Label : std::uint8_t { kShown, kClick, kContact, kHire, kHireRatedWell };

// An event, or a rating, which implies a hire.
struct Interaction {
  std::optional<std::uint64_t> search;  // Its serial.
  std::string provider_id;
  std::string user_id;
  std::string category;
  Time at;
  Label label;
  std::optional<double> stars;
  bool is_rating;
  bool is_vouched = true;
};

// A hire may be reported twice, as an event and as a rating, or by two callers on one day.
inline bool repeats_hire(const Interaction& report, Time hired_at, bool was_rated) {
  return (report.is_rating && !was_rated) || report.at - hired_at < std::chrono::days(1);
}

// A keystroke's page was not read by anyone, so it is no showing, no demand and no page of an experiment.
inline bool is_read(const SearchRequest& request) { return !request.prefix; }

struct LabeledSearch {
  const SearchRequest& request;
  const Impression& impression;
  std::span<const std::uint8_t> labels;              // For each result, the highest that it reached.
  std::span<const Interaction* const> interactions;  // Those that gave them.
  bool is_trusted;  // By learning.trust. Otherwise it must not steer anything.

  bool was_read() const { return is_read(request); }
  std::uint8_t best_label() const { return labels.empty() ? std::uint8_t{kShown} : std::ranges::max(labels); }
};

// The log with its events joined to their searches. They may have come in any order, late or twice.
class SearchHistory {
 public:
  // Holds the interactions from `since` on in memory.
  explicit SearchHistory(const Engine& engine, Time since = Time::min());
  ~SearchHistory();

  // In the order logged, but those that nobody vouched for first.
  void for_each(const std::function<void(const LabeledSearch&)>& visit) const;
  // Those that name no search, and for which none was found.
  std::span<const Interaction> unjoined() const { return std::span(interactions_).first(unjoined_count_); }

 private:
  struct Searches;
  void join_by_user(std::chrono::days window);
  void join_repeated_hires(std::span<const Interaction* const> sorted_unnamed);

  std::unique_ptr<Searches> searches_;
  std::vector<Interaction> interactions_;  // The unjoined first.
  std::size_t unjoined_count_ = 0;
  bool trusts_anyone_ = false;
};

// What to tell an operator of searches that were left out because they were not trusted.
std::string untrusted_searches_notice(std::size_t searches);

// Returns when all that this process has queued is in the log, or has failed once.
void flush_log(const Engine& engine);

// Returns when searches see what all events and ratings so far say of providers and users. An engine that
// logs does this by itself within seconds.
void update_records(const Engine& engine);

struct LogStatus {
  std::uint64_t dropped_searches = 0;
  std::uint64_t dropped_events = 0;
  std::int64_t size_bytes = 0;
};
LogStatus log_status(const Engine& engine);

// Searches or events on their way to the log, in a form several times smaller than JSON.
struct LogBatch {
  bool has_searches = false;  // Otherwise it has events.
  std::size_t count = 0;
  std::string bytes;
  // Set if the store keeps no copy, and someone waits to hear that it is safe. Call it once, from any thread.
  Engine::RecordCallback on_kept;

  void for_each(const std::function<void(const SearchRequest&, const Impression&)>& visit_search,
                const std::function<void(const Event&)>& visit_event) const;
};

// Call it before the first search. `outlet` is given each batch, on the log's own thread, and must not wait.
// Unless `also_keep`, the store's own log gets nothing.
void forward_log(Engine& engine, std::function<void(LogBatch)> outlet, bool also_keep);

// A rating as another server reported it.
struct LoggedRating {
  Rating rating;  // Only its id, if it is withdrawn.
  Time at;
  bool withdrawn = false;
};

}  // namespace cerca
