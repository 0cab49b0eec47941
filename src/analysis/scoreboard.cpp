#include "analysis/scoreboard.h"

#include "stats/ranking.h"

namespace cerca::analysis {
namespace {

constexpr std::size_t kNdcgDepth = 5;

}  // namespace

void Scoreboard::add(std::string_view user_id, const Values& values, double weight) {
  auto found = by_user_.find(user_id);
  if (found == by_user_.end()) found = by_user_.try_emplace(std::string(user_id)).first;
  auto& own = found->second;
  for (std::size_t measure = 0; measure < kMeasures; ++measure) {
    // The user's old means come out of the totals, and the new ones go in.
    const auto count_user = [&](double sign) {
      for (std::size_t side = 0; side < 2; ++side) {
        if (own[side][measure].count > 0) means_[side][measure].add(own[side][measure].mean(), sign);
      }
      if (own[0][measure].count > 0 && own[1][measure].count > 0)
        differences_[measure].add(own[1][measure].mean() - own[0][measure].mean(), sign);
    };
    count_user(-1);
    for (std::size_t side = 0; side < 2; ++side) {
      if (values[side][measure]) own[side][measure].add(*values[side][measure], weight);
    }
    count_user(1);
  }
}

// In an interleaved page each side gets the events, and the part of NDCG, of the results that it placed.
bool Scoreboard::add_page(const LabeledSearch& served, std::size_t own_side) {
  const Impression& impression = served.impression;
  const bool is_split = kind_ == Experiment::Kind::split;
  const bool is_first = impression.first_position == 1;
  std::array<std::uint8_t, 2>* const best = best_labels_.state_for(served);
  if (best == nullptr) return false;
  std::array<double, 2> gain{};
  const auto values_so_far = [&](double ideal_gain) {
    Values values;
    for (std::size_t side = 0; side < 2; ++side) {
      if (is_split && side != own_side) continue;
      for (std::size_t measure = 0; measure < kNdcg; ++measure)
        values[side][measure] = (*best)[side] > measure ? 1 : 0;
      if (ideal_gain > 0) values[side][kNdcg] = gain[side] / ideal_gain;
    }
    return values;
  };
  const Values before = values_so_far(0);
  for (std::size_t i = 0; i < served.labels.size(); ++i) {
    const std::size_t side = is_split ? own_side : static_cast<std::size_t>(impression.shown[i].by_rival);
    // A newcomer in an interleaved page was placed by neither.
    if (!is_split && impression.shown[i].explored) continue;
    (*best)[side] = std::max((*best)[side], served.labels[i]);
    if (i < kNdcgDepth) gain[side] += stats::discounted_gain(served.labels[i], i);
  }
  add(served.request.user_id, values_so_far(is_first ? stats::ideal_dcg(served.labels, kNdcgDepth) : 0));
  if (!is_first) add(served.request.user_id, before, -1);
  return is_first;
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
