// What an experiment's log says.
#include <fmt/format.h>

#include <set>

#include "analysis/scoreboard.h"
#include "cerca/log.h"
#include "cerca/marketplace.h"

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
    if (board.add_page(served, impression.variant)) ++result.searches[impression.variant];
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
