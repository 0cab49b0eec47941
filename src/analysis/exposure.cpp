#include "analysis/exposure.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>

#include "stats/moments.h"
#include "text/hash.h"

namespace cerca::analysis {
namespace {

constexpr std::size_t kPositions = 11;  // The last stands for all that are further down.

}  // namespace

struct ExposureCounts::Counts {
  struct Provider {
    std::array<std::uint32_t, kPositions> shown_at{};
    std::uint32_t contacts = 0;
    std::vector<std::uint32_t> clickers;  // One for each click, hashed.
  };

  boost::unordered_flat_map<std::string, Provider, text::TransparentHash, std::equal_to<>> providers;
  std::array<stats::Moments, kPositions> clicks_at;
  stats::Moments contact_after_click;
};

ExposureCounts::ExposureCounts() : counts_(std::make_unique<Counts>()) {}
ExposureCounts::~ExposureCounts() = default;

void ExposureCounts::add(const LabeledSearch& served) {
  for (std::size_t i = 0; i < served.labels.size(); ++i) {
    const std::size_t position = std::min(served.impression.first_position + i, kPositions) - 1;
    Counts::Provider& provider = counts_->providers[served.impression.shown[i].provider_id];
    ++provider.shown_at[position];
    counts_->clicks_at[position].add(served.labels[i] >= kClick ? 1 : 0);
    if (served.labels[i] < kClick) continue;
    const std::uint32_t contacted = served.labels[i] >= kContact ? 1 : 0;
    provider.contacts += contacted;
    counts_->contact_after_click.add(contacted);
    const std::string& user = served.request.user_id;
    provider.clickers.push_back(
        static_cast<std::uint32_t>(user.empty() ? served.impression.serial : text::stable_hash(user)));
  }
}

Exposure ExposureCounts::exposure(std::size_t active_providers) const {
  Exposure exposure{active_providers, counts_->providers.size()};
  std::vector<double> impressions(std::max(active_providers, exposure.providers_shown));
  std::ranges::transform(counts_->providers, impressions.begin(), [](const auto& entry) {
    return std::ranges::fold_left(entry.second.shown_at, 0.0, std::plus());
  });
  std::ranges::sort(impressions);
  const double total = std::reduce(impressions.begin(), impressions.end());
  if (total == 0) return exposure;
  const auto count = static_cast<double>(impressions.size());
  exposure.top_tenth_share =
      std::reduce(impressions.end() - (std::ssize(impressions) + 9) / 10, impressions.end()) / total;
  for (double rank = 1; const double shown : impressions)
    exposure.gini += (2 * rank++ - count - 1) * shown / (count * total);
  return exposure;
}

std::vector<Suspect> ExposureCounts::suspects() const {
  std::vector<Suspect> suspects;
  for (const auto& [id, provider] : counts_->providers) {
    Suspect suspect{.provider_id = id, .clicks = provider.clickers.size(), .contacts = provider.contacts};
    for (std::size_t position = 0; position < kPositions; ++position)
      suspect.expected_clicks += provider.shown_at[position] * counts_->clicks_at[position].mean();
    const auto clicks = static_cast<double>(suspect.clicks);
    if (clicks < 10 || clicks < 1.5 * suspect.expected_clicks ||
        clicks - suspect.expected_clicks < 4 * std::sqrt(suspect.expected_clicks))
      continue;
    std::vector<std::uint32_t> users = provider.clickers;
    std::ranges::sort(users);
    suspect.users = static_cast<std::size_t>(std::ranges::unique(users).begin() - users.begin());
    // One who is simply good is clicked by many people, who go on to make contact.
    const double usual_contacts = clicks * counts_->contact_after_click.mean();
    if (2 * suspect.users < suspect.clicks ||
        provider.contacts < usual_contacts - 3 * std::sqrt(usual_contacts))
      suspects.push_back(std::move(suspect));
  }
  std::ranges::sort(suspects, {}, [](const Suspect& s) {
    return std::pair(s.expected_clicks - static_cast<double>(s.clicks), std::string_view(s.provider_id));
  });
  return suspects;
}

}  // namespace cerca::analysis
