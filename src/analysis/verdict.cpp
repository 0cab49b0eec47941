// What an experiment's log says.
#include <fmt/format.h>

#include <set>

#include "analysis/scoreboard.h"
#include "cerca/log.h"
#include "cerca/marketplace.h"
#include "stats/ranking.h"

namespace cerca::analysis {
namespace {

constexpr std::size_t kNdcgDepth = 5;

// In an interleaved page each side gets the events, and the part of NDCG, of the results that it placed.
Scoreboard::Values values_of(const LabeledSearch& served, Experiment::Kind kind) {
  const Impression& impression = served.impression;
  const bool is_split = kind == Experiment::Kind::split;
  std::array<std::uint8_t, 2> best{};
  std::array<double, 2> gain{};
  for (std::size_t i = 0; i < served.labels.size(); ++i) {
    const std::size_t side =
        is_split ? impression.variant : static_cast<std::size_t>(impression.shown[i].by_rival);
    // A newcomer in an interleaved page was placed by neither.
    if (!is_split && impression.shown[i].explored) continue;
    best[side] = std::max(best[side], served.labels[i]);
    if (i < kNdcgDepth) gain[side] += stats::discounted_gain(served.labels[i], i);
  }
  const double ideal = impression.first_position == 1 ? stats::ideal_dcg(served.labels, kNdcgDepth) : 0;
  Scoreboard::Values values;
  for (std::size_t side = 0; side < 2; ++side) {
    if (is_split && side != impression.variant) continue;
    for (std::size_t measure = 0; measure < kNdcg; ++measure)
      values[side][measure] = best[side] > measure ? 1 : 0;
    if (ideal > 0) values[side][kNdcg] = gain[side] / ideal;
  }
  return values;
}

}  // namespace

void Scoreboard::add(std::string_view user_id, const Values& values) {
  auto found = by_user_.find(user_id);
  if (found == by_user_.end()) found = by_user_.try_emplace(std::string(user_id)).first;
  auto& own = found->second;
  for (std::size_t measure = 0; measure < kMeasures; ++measure) {
    // The user's old means come out of the totals, and the new ones go in.
    const auto count_user = [&](double weight) {
      for (std::size_t side = 0; side < 2; ++side) {
        if (own[side][measure].count > 0) means_[side][measure].add(own[side][measure].mean(), weight);
      }
      if (own[0][measure].count > 0 && own[1][measure].count > 0)
        differences_[measure].add(own[1][measure].mean() - own[0][measure].mean(), weight);
    };
    count_user(-1);
    for (std::size_t side = 0; side < 2; ++side) {
      if (values[side][measure]) own[side][measure].add(*values[side][measure]);
    }
    count_user(1);
  }
}

Comparison Scoreboard::compare(std::size_t measure) const {
  return {{means_[0][measure].mean(), means_[1][measure].mean()},
          kind_ == Experiment::Kind::split ? difference_of_means(means_[0][measure], means_[1][measure])
                                           : mean_of_differences(differences_[measure])};
}

std::optional<std::size_t> Scoreboard::winner(std::size_t measure) const {
  const auto difference = compare(measure).difference;
  if (!difference || (difference->low <= 0 && difference->high >= 0)) return std::nullopt;
  return difference->low > 0 ? 1 : 0;
}

}  // namespace cerca::analysis

namespace cerca {

using analysis::Scoreboard;

std::string adopt_variant(Engine& engine, const std::string& name, const std::string& variant) {
  std::string adopted = variant.empty() ? evaluate_experiment(engine, name).verdict : variant;
  stop_experiment(engine, name, adopted);
  return adopted;
}

ExperimentResult evaluate_experiment(const Engine& engine, const std::string& name) {
  ExperimentResult result{find_experiment(engine, name)};
  const Experiment& experiment = result.experiment;
  const bool is_split = experiment.kind == Experiment::Kind::split;
  const std::size_t metric = static_cast<std::size_t>(experiment.metric) - 1;
  // A little earlier, since another replica's clock may be behind.
  const SearchHistory history(engine, experiment.started_at - std::chrono::hours(1));
  result.simulated = is_simulated(engine);

  Scoreboard board(experiment.kind);
  const auto users = [&] { return board.users(0) + (is_split ? board.users(1) : 0); };
  const auto mark = [&](Time at) {
    if (const auto difference = board.compare(metric).difference)
      result.timeline.push_back({at, users(), *difference});
  };
  std::set<std::pair<std::int64_t, std::int64_t>> settings_by_arm[2];
  std::size_t next_mark = 100;
  std::size_t untrusted = 0;
  Time last;
  history.for_each([&](const LabeledSearch& served) {
    const Impression& impression = served.impression;
    if (impression.experiment != name || !served.was_read()) return;
    if (!served.is_trusted) return void(++untrusted);
    board.add(served.request.user_id, analysis::values_of(served, experiment.kind));
    ++result.searches[impression.variant];
    if (served.request.sort == Sort::relevance)
      settings_by_arm[impression.variant].insert({impression.config_version, impression.model});
    last = std::max(last, impression.time);
    if (users() < next_mark) return;
    mark(last);
    next_mark += std::max<std::size_t>(50, next_mark / 10);
  });
  mark(last);

  if (!is_split) result.searches[1] = result.searches[0];
  result.users = {board.users(0), board.users(1)};
  for (std::size_t measure = 0; measure < kMeasures; ++measure)
    result.measures[measure] = board.compare(measure);
  const auto winner = board.winner(metric);
  result.verdict = winner ? experiment.variants[*winner].name : "undecided";
  if (stats::is_lopsided(static_cast<double>(result.users[0]), static_cast<double>(result.users[1]))) {
    result.warnings.push_back(
        fmt::format("the split is lopsided, {} users against {}: one side's searches are going missing, so "
                    "do not trust these figures",
                    result.users[0], result.users[1]));
  }
  if (untrusted > 0) result.warnings.push_back(untrusted_searches_notice(untrusted));
  if (settings_by_arm[0].size() > 1 || settings_by_arm[1].size() > 1)
    result.warnings.emplace_back("the configuration or the live model changed while it ran");
  return result;
}

}  // namespace cerca
