#include "cerca/dataset.h"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "analysis/feature_columns.h"
#include "cerca/models.h"
#include "codec/writer.h"
#include "config/config.h"

namespace cerca {
namespace {

constexpr std::uint32_t kAlwaysSeen = 10;

struct Candidate {
  ExampleGroup group;
  // For each example: who, for whom and on what day; 0 if that is no concern.
  std::vector<std::uint64_t> votes;
  analysis::FeatureColumns::Sparse more_features;
};

// With no id, those who searched from one spot are taken for one person. The log knows a spot only by its
// cell and its distance from the result.
std::uint64_t voter_of(std::string_view user, const Impression& impression, std::size_t result) {
  if (!user.empty()) return text::stable_hash(user);
  const auto hectometres =
      static_cast<int>(impression.features(result)[feature_position("distance_km")] * 10);
  return text::stable_hash(codec::encode(impression.cell), static_cast<std::uint64_t>(hectometres));
}

Candidate candidate_from(const LabeledSearch& served,
                         const std::unordered_set<std::string_view>& excluded_providers,
                         const text::TimeZone& zone, analysis::FeatureColumns& columns) {
  const Impression& impression = served.impression;
  Candidate candidate{{impression.time, impression.serial, served.request.sort}};
  candidate.group.is_ordered_by_words = impression.is_ordered_by_words;
  std::vector<std::size_t> results;
  std::string_view user = served.request.user_id;
  for (const Interaction* interaction : served.interactions)
    user = user.empty() ? interaction->user_id : user;
  for (std::size_t i = 0; i < served.labels.size(); ++i) {
    const auto position = static_cast<std::uint32_t>(impression.first_position + i);
    if (position > kAlwaysSeen && std::ranges::none_of(served.labels.subspan(i), std::identity())) break;
    const ShownResult& shown = impression.shown[i];
    if (excluded_providers.contains(shown.provider_id)) continue;
    std::vector<float>& values = candidate.group.feature_values;
    candidate.group.examples.push_back({position, served.labels[i], shown.score, shown.idle_hours,
                                        shown.distance_signal, shown.reputation_signal,
                                        static_cast<std::uint32_t>(values.size())});
    values.append_range(impression.features(i));
    results.push_back(i);
    std::uint64_t& vote = candidate.votes.emplace_back();
    if (served.labels[i] == kShown) continue;
    const auto day = floor<std::chrono::days>(zone.to_local(impression.time)).time_since_epoch().count();
    vote =
        text::stable_hash(shown.provider_id, voter_of(user, impression, i) + static_cast<std::uint64_t>(day));
  }
  candidate.group.examples.shrink_to_fit();
  candidate.group.feature_values.shrink_to_fit();
  candidate.more_features = columns.take(impression.more_features, results);
  return candidate;
}

// A repeat is removed rather than set to 0, which would teach that the result was passed over. So is a
// page with nothing but repeats, or sending it many times would teach that of all the rest.
void count_each_vote_once(std::deque<Candidate>& candidates) {
  std::unordered_map<std::uint64_t, const Example*> highest;
  for (const Candidate& candidate : candidates) {
    for (std::size_t i = 0; i < candidate.votes.size(); ++i) {
      if (candidate.votes[i] == 0) continue;
      const Example*& best = highest[candidate.votes[i]];
      if (best == nullptr || candidate.group.examples[i].label > best->label)
        best = &candidate.group.examples[i];
    }
  }
  for (Candidate& candidate : candidates) {
    std::vector<Example>& examples = candidate.group.examples;
    const bool had_positive = candidate.group.has_positive();
    for (std::size_t i = examples.size(); i-- > 0;) {
      if (candidate.votes[i] != 0 && highest[candidate.votes[i]] != &examples[i])
        examples.erase(examples.begin() + static_cast<std::ptrdiff_t>(i));
    }
    if (had_positive && !candidate.group.has_positive()) examples.clear();
  }
}

config::Exclusions all_exclusions(const config::Config& config, const Exclusions& more) {
  config::Exclusions all = config.learning.exclusions;
  all.providers.append_range(more.providers);
  all.users.append_range(more.users);
  for (const std::string& dates : more.dates)
    all.periods.push_back(parse_period(dates, config.market, "exclude_dates"));
  return all;
}

}  // namespace

Dataset collect_examples(const Engine& engine, const SearchHistory& history, const Exclusions& more) {
  const config::ConfigPtr config = config::parse(engine.config().json);
  const config::Exclusions exclusions = all_exclusions(*config, more);
  const std::unordered_set<std::string_view> providers(exclusions.providers.begin(),
                                                       exclusions.providers.end());
  const std::unordered_set<std::string_view> users(exclusions.users.begin(), exclusions.users.end());
  std::deque<Candidate> candidates;
  std::size_t results = 0;
  Dataset dataset;
  analysis::FeatureColumns columns;
  history.for_each([&](const LabeledSearch& served) {
    if (!served.was_read()) return;
    if (!served.is_trusted) return void(++dataset.untrusted_searches);
    const auto covers = [time = served.impression.time](const auto& period) {
      return time >= period.first && time < period.second;
    };
    if (users.contains(served.request.user_id) || std::ranges::any_of(exclusions.periods, covers)) return;
    Candidate candidate = candidate_from(served, providers, config->market.time_zone, columns);
    if (candidate.votes.empty()) return;
    results += candidates.emplace_back(std::move(candidate)).votes.size();
    for (; results > config->learning.max_results; candidates.pop_front())
      results -= candidates.front().votes.size();
  });
  std::ranges::sort(candidates, {},
                    [](const Candidate& c) { return std::pair(c.group.time, c.group.serial); });
  count_each_vote_once(candidates);
  std::erase_if(candidates, [](const Candidate& candidate) { return candidate.group.examples.empty(); });
  for (const Candidate& candidate : candidates) columns.count(candidate.more_features);
  const std::int64_t live = live_model(engine);
  dataset.features =
      columns.choose(results, config->learned_fields,
                     live == kFormula ? std::vector<std::string>() : load_model(engine, live).inputs);
  dataset.groups.reserve(candidates.size());
  for (; !candidates.empty(); candidates.pop_front()) {
    columns.widen(candidates.front().more_features, candidates.front().group);
    dataset.groups.push_back(std::move(candidates.front().group));
  }
  return dataset;
}

}  // namespace cerca
