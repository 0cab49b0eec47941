// What hires say: which categories go together, and what each number of stars is worth.
#include <fmt/format.h>

#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "analysis/calibration.h"
#include "stats/distributions.h"
#include "stats/moments.h"
#include "stats/ranking.h"
#include "text/fold.h"
#include "text/name_table.h"

namespace cerca::analysis {
namespace {

using stats::kZ95;

auto by_user(std::span<const Hire> hires) {
  return hires | std::views::chunk_by([](const Hire& a, const Hire& b) { return a.user_id == b.user_id; });
}

struct CoHires {
  text::NameTable categories;
  std::vector<double> users;  // By category.
  std::map<std::pair<text::NameId, text::NameId>, double> both;
  std::size_t users_of_several = 0;
  double pairs = 0;
};

CoHires count_co_hires(std::span<const Hire> hires) {
  CoHires counts;
  for (const auto theirs : by_user(hires)) {
    std::set<text::NameId> own;
    for (const Hire& hire : theirs) own.insert(counts.categories.add(hire.category));
    counts.users.resize(counts.categories.size());
    counts.users_of_several += own.size() > 1 ? 1 : 0;
    for (auto first = own.begin(); first != own.end(); ++first) {
      ++counts.users[*first];
      for (auto second = std::next(first); second != own.end(); ++second, ++counts.pairs)
        ++counts.both[{*first, *second}];
    }
  }
  return counts;
}

}  // namespace

// A pair's lift is how many hired in both, over what their popularity would give at the rate that all the
// other pairs show; the rate allows for most people hiring once and a few often. The affinity is the share of
// the pair's hires that chance does not explain, scaled so that it never passes `greatest`.
Affinities estimate_affinities(std::span<const Hire> hires, double greatest) {
  constexpr std::size_t kFewestUsers = 200;
  constexpr double kFewestInPair = 10;
  const CoHires counts = count_co_hires(hires);
  Affinities result{counts.users_of_several};
  if (result.users < kFewestUsers) {
    result.missing = fmt::format("{} more users who have hired in two categories, for {} in all",
                                 kFewestUsers - result.users, kFewestUsers);
    return result;
  }
  stats::Moments popularity;
  for (const double users : counts.users) popularity.add(users);
  const double all_products = (popularity.sum * popularity.sum - popularity.squares) / 2;
  const double clear_z = stats::normal_quantile(1 - 0.025 / static_cast<double>(counts.both.size()));
  for (const auto& [pair, both] : counts.both) {
    const double product = counts.users[pair.first] * counts.users[pair.second];
    const double others = counts.pairs - both;
    if (std::min(both, others) < kFewestInPair) continue;
    const double log_lift = std::log(both / product * (all_products - product) / others);
    const double error = std::sqrt(1 / both + 1 / others);
    const auto affinity = [&](double z) {
      return greatest * std::max(0.0, 1 - std::exp(-(log_lift + z * error)));
    };
    result.pairs.push_back({{counts.categories[pair.first], counts.categories[pair.second]},
                            {affinity(0), affinity(-kZ95), affinity(kZ95)},
                            static_cast<std::size_t>(both),
                            log_lift > clear_z * error});
  }
  std::ranges::stable_sort(result.pairs, std::greater(),
                           [](const AffinityEstimate& pair) { return pair.affinity.low; });
  if (std::ranges::none_of(result.pairs, &AffinityEstimate::is_clear))
    result.missing = "more hires: no two categories yet go together more than chance would explain";
  return result;
}

StarValues estimate_star_values(std::span<const Hire> hires) {
  constexpr std::size_t kFewestOccasions = 2000;
  constexpr double kFewestForStar = 50;
  std::array<stats::Moments, 5> rehired;
  StarValues result;
  for (const auto theirs : by_user(hires)) {
    text::Map<const Hire*> last_in_category;
    for (const Hire& hire : theirs) {
      const Hire* before = std::exchange(last_in_category[text::fold(hire.category)], &hire);
      if (before == nullptr || !before->stars) continue;
      rehired[static_cast<std::size_t>(std::lround(*before->stars)) - 1].add(
          before->provider_id == hire.provider_id ? 1 : 0);
      ++result.occasions;
    }
  }

  const auto rarest = std::ranges::min_element(rehired, {}, &stats::Moments::count);
  const double range_error = std::sqrt(rehired[4].variance_of_mean() + rehired[0].variance_of_mean());
  if (result.occasions < kFewestOccasions) {
    result.missing = fmt::format(
        "{} more times that someone hires again in a category where they rated a hire, for {} in all",
        kFewestOccasions - result.occasions, kFewestOccasions);
  } else if (rarest->count < kFewestForStar) {
    result.missing = fmt::format("{} more such times after a rating of {} stars",
                                 kFewestForStar - rarest->count, rarest - rehired.begin() + 1);
  } else if (rehired[4].mean() - rehired[0].mean() <= 5 * range_error) {
    result.missing = "more hires: five stars do not yet clearly bring people back more than one star";
  }
  if (!result.missing.empty()) return result;

  std::array<double, 5> rates{};
  std::array<double, 5> weights{};
  std::ranges::transform(rehired, rates.begin(), &stats::Moments::mean);
  std::ranges::transform(rehired, weights.begin(), &stats::Moments::count);
  const std::vector<double> rising = stats::monotone_fit(rates, weights);
  const double range = rising[4] - rising[0];
  if (range <= 0)
    return {result.occasions, std::nullopt,
            "more hires: people do not yet come back more after better ratings"};
  auto& values = result.values.emplace();
  values[4] = {1, 1, 1};
  for (std::size_t star = 1; star < 4; ++star) {
    const double value = (rising[star] - rising[0]) / range;
    const double variance = rehired[star].variance_of_mean() +
                            std::pow(1 - value, 2) * rehired[0].variance_of_mean() +
                            value * value * rehired[4].variance_of_mean();
    const double margin = kZ95 * std::sqrt(variance) / range;
    values[star] = {value, std::max(0.0, value - margin), std::min(1.0, value + margin)};
  }
  return result;
}

}  // namespace cerca::analysis
