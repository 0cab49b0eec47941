#include "cerca/report.h"

#include <fmt/format.h>

#include <map>
#include <ranges>
#include <utility>

#include "analysis/exposure.h"
#include "analysis/model_worth.h"
#include "analysis/synonyms.h"
#include "analysis/whole_searches.h"
#include "cerca/marketplace.h"
#include "cerca/models.h"
#include "config/config.h"
#include "stats/ranking.h"
#include "text/check.h"
#include "text/fold.h"

namespace cerca {
namespace {

using std::chrono::days;
using std::chrono::local_days;

constexpr std::size_t kLongestList = 200;

template <class Key, class Row>
std::vector<Row> most_searched(const std::map<Key, Row>& rows) {
  std::vector<Row> list(std::from_range, rows | std::views::values);
  std::ranges::stable_sort(list, std::greater(), &Row::searches);
  list.resize(std::min(list.size(), kLongestList));
  return list;
}

class Tally {
 public:
  Tally(const text::TimeZone& zone, std::string provider_id)
      : zone_(zone), provider_id_(std::move(provider_id)) {}

  void add(const LabeledSearch& served) {
    const Impression& impression = served.impression;
    // Searches come in order, and a day begins on a whole minute.
    if (const Time minute = floor<std::chrono::minutes>(impression.time);
        std::exchange(minute_, minute) != minute) {
      const local_days date = floor<days>(zone_.to_local(minute));
      today_ = &days_.try_emplace(date, date).first->second;
    }
    add_to_funnel(served);
    if (impression.notice) add_miss(served);
    if (!provider_id_.empty()) add_to_week(served);
    exposure_.add(served);
  }

  void fill(Report& report, Time now, std::size_t active_providers) {
    for (local_days date = floor<days>(zone_.to_local(report.since)); date <= zone_.to_local(now); ++date)
      days_.try_emplace(date, date);
    report.total = total_;
    report.days.assign_range(days_ | std::views::values);
    report.unmet_demand = most_searched(unmet_);
    report.unmatched_words = most_searched(unmatched_);
    report.exposure = exposure_.exposure(active_providers);
    report.suspects = exposure_.suspects();
    report.suspects.resize(std::min(report.suspects.size(), kLongestList));
    if (!provider_id_.empty()) report.provider_weeks.emplace(std::from_range, weeks_ | std::views::values);
  }

 private:
  struct Counted {
    Day* day = nullptr;
    std::size_t steps = 0;
  };

  // A later page only takes its search further down the funnel.
  void add_to_funnel(const LabeledSearch& served) {
    Counted* const search = searches_.state_for(served);
    if (search == nullptr) return;
    const bool is_first = search->day == nullptr;
    if (is_first) search->day = today_;
    const auto ndcg = is_first ? stats::ndcg(served.labels, 5) : std::nullopt;
    for (Day* day : {search->day, &total_}) {
      day->searches.add(served.best_label(), search->steps);
      day->empty += is_first && served.impression.shown.empty() ? 1 : 0;
      if (ndcg) day->ndcg.add(*ndcg);
    }
    search->steps = std::max(search->steps, served.best_label() + 1UZ);
  }

  void add_miss(const LabeledSearch& served) {
    const Impression& impression = served.impression;
    if (impression.notice == Notice::Code::words_not_understood ||
        impression.notice == Notice::Code::words_left_out) {
      const std::string words = text::fold(served.request.text);
      ++unmatched_.try_emplace(words, words).first->second.searches;
    } else if (impression.shown.empty() && impression.notice != Notice::Code::filtered_out) {
      const UnmetDemand first{std::string(impression.category), std::string(impression.subcategory),
                              impression.cell};
      ++unmet_.try_emplace({text::fold(first.category), text::fold(first.subcategory), first.cell}, first)
            .first->second.searches;
    }
  }

  void add_to_week(const LabeledSearch& served) {
    const auto& shown = served.impression.shown;
    const auto place = static_cast<std::size_t>(
        std::ranges::find(shown, provider_id_, &ShownResult::provider_id) - shown.begin());
    if (place == shown.size()) return;
    const local_days monday = today_->date - (std::chrono::weekday(today_->date) - std::chrono::Monday);
    ProviderWeek& week = weeks_.try_emplace(monday, monday).first->second;
    week.impressions.add(served.labels[place]);
    week.position.add(static_cast<double>(served.impression.first_position + place));
  }

  const text::TimeZone& zone_;
  std::string provider_id_;
  Time minute_ = Time::min();
  Day* today_ = nullptr;
  Day total_;
  std::map<local_days, Day> days_;
  std::map<std::tuple<std::string, std::string, Cell>, UnmetDemand> unmet_;
  std::map<std::string, UnmatchedWords> unmatched_;
  std::map<local_days, ProviderWeek> weeks_;
  analysis::WholeSearches<Counted> searches_;
  analysis::ExposureCounts exposure_;
};

std::vector<SettingsChange> changes_since(const Engine& engine, Time since) {
  std::vector<SettingsChange> changes;
  for (const ConfigVersion& version : engine.config_history()) {
    changes.push_back(
        {*version.saved_at, fmt::format("configuration {}: {}", version.version,
                                        version.json.size() < 300 ? version.json : "a long change")});
  }
  for (const auto& [at, live] : model_history(engine)) {
    changes.push_back({at, live == 0 ? "the formula went live" : fmt::format("model {} went live", live)});
  }
  std::erase_if(changes, [&](const SettingsChange& change) { return change.at < since; });
  std::ranges::stable_sort(changes, {}, &SettingsChange::at);
  return changes;
}

}  // namespace

Report make_report(const Engine& engine, const ReportRequest& request) {
  text::check_range("days", request.days, 1, 36500);
  Report report{.since = engine.now() - days(request.days)};
  const SearchHistory history(engine, report.since);
  const config::ConfigPtr config = config::parse(engine.config().json);
  Tally tally(config->market.time_zone, request.provider_id);
  analysis::SynonymFinder synonyms(engine);
  analysis::HoldoutTally holdout;
  history.for_each([&](const LabeledSearch& served) {
    if (!served.was_read()) return;
    tally.add(served);
    synonyms.add(served);
    holdout.add(served);
  });
  tally.fill(report, engine.now(), status_of(engine).providers);
  report.proposed_synonyms = synonyms.proposals(*config);
  report.proposed_synonyms.resize(std::min(report.proposed_synonyms.size(), kLongestList));
  report.model_worth = holdout.worth();
  if (report.provider_weeks && report.provider_weeks->empty() && !engine.provider(request.provider_id))
    text::refuse_unknown_provider("provider_id", request.provider_id);
  report.simulated = is_simulated(engine);
  report.changes = changes_since(engine, report.since);
  return report;
}

}  // namespace cerca
