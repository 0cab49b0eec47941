#include "cli/training_output.h"

#include <fmt/format.h>

#include "api/learning.h"
#include "cli/output.h"
#include "text/fold.h"

namespace cerca::cli {
namespace {

constexpr std::array<std::string_view, kFeatureGroupNames.size()> kGroupsInWords{
    "", "your own fields", "how typed words matched", "providers' records", "customers' own past"};

void print_features(const TrainReport& report, float least_importance) {
  TextTable table({"What matters", "Feature", ">Share", "Ranks higher with"});
  for (const std::size_t i : api::by_importance(report)) {
    if (report.importance[i] < least_importance) break;
    constexpr std::array kWords{"it depends", "more, or yes", "less, or no"};
    table.add({std::string(feature_named(report.inputs[i]).meaning), report.inputs[i],
               fmt::format("{:.1f}%", 100 * report.importance[i]),
               report.importance[i] > 0 ? kWords[std::to_underlying(report.preferences[i])] : ""});
  }
  table.print();
  std::vector<std::string_view> left_out;
  for (const GroupTrial& trial : report.groups) {
    if (!trial.is_used) left_out.push_back(kGroupsInWords[std::to_underlying(trial.group)]);
  }
  if (!left_out.empty()) print(fmt::format("Left out, as they did not help: {}.", text::joined(left_out)));
}

void print_statistics(const TrainReport& report) {
  print(
      fmt::format("\nIt has {} trees of depth {}. At equal positions it is {:.1f} standard errors ahead, or "
                  "{:.1f} on centred scores, and {:.2f} are needed.",
                  report.trees, report.depth, report.z_raw, report.z_centered, report.z_needed));
  for (const GroupTrial& trial : report.groups)
    print(fmt::format("The group \"{}\" improves its predictions by {:.1f} standard errors.",
                      kFeatureGroupNames[std::to_underlying(trial.group)], trial.z));
  print("");
  TextTable quality({"Ranker", ">NDCG@3", ">NDCG@5", ">NDCG@10"});
  for (const auto& [ranker, ndcg] : report.quality) {
    std::vector<std::string> cells{ranker};
    for (const Estimate& estimate : ndcg)
      cells.push_back(fmt::format("{:.3f} ± {:.3f}", estimate.mean, estimate.margin));
    quality.add(cells);
  }
  quality.print();
  print(
      fmt::format("NDCG favours the order that was shown, so it does not decide. It leaves out the {} of {} "
                  "held-out searches that have no click.",
                  grouped(report.held_out_without_positive), grouped(report.held_out_searches)));
}

}  // namespace

void print_training(const TrainReport& report, const Arguments& arguments) {
  print(fmt::format("{} {}searches, with {} shown results, of which {} were clicked or more.",
                    grouped(report.searches), report.simulated ? "simulated " : "", grouped(report.results),
                    grouped(report.positives)));
  if (!report.trained) {
    if (report.more_searches_needed)
      print(fmt::format("Training needs about {} more searches like these.",
                        grouped(*report.more_searches_needed)));
    return;
  }
  const bool wants_statistics = arguments.has(kStatistics.name);
  print("");
  print_features(report, wants_statistics ? 0 : 0.01F);
  if (wants_statistics) print_statistics(report);
  print(fmt::format("\nVerdict: {}.", report.verdict));
}

}  // namespace cerca::cli
