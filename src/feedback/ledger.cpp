#include "feedback/ledger.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

#include "search_log/search_id.h"

namespace cerca::feedback {
namespace {

// Until it has had many showings, a position's rate is taken for lower than it seems.
constexpr double kPriorShowings = 2;
// A taste in price is shrunk as if the user had also chosen this many average results.
constexpr float kPriorAverageChoices = 3;

// What a user has added to one provider's record, at one step.
struct Contribution {
  float expected = 0;
  bool is_chosen = false;
};

Contribution contribution_to(std::span<const Page> pages, Key provider, std::size_t step) {
  Contribution sum;
  for (const Showing& showing : pages | std::views::transform(&Page::showings) | std::views::join) {
    if (showing.provider == provider)
      sum = {sum.expected + showing.expected[step], sum.is_chosen || showing.is_chosen[step]};
  }
  return sum;
}

// A showing's two records, and what it weighs in them now.
struct Entry {
  Entry(const Page& page, const Showing& showing, const Totals& totals)
      : provider(totals.record_of(showing.provider)),
        position(totals.positions.at(page.first_position - 1 +
                                     static_cast<std::size_t>(&showing - page.showings.data()))) {
    provider.fade_to(totals.now);
    position.fade_to(totals.now);
    weight = provider.weight_of(page.time);
  }

  void add_showing(std::size_t step, double expected) const {
    provider.expected[step] += weight * expected;
    position.expected[step] += weight;
  }
  void add_choice(std::size_t step) const {
    provider.chosen[step] += weight;
    position.chosen[step] += weight;
  }

  TrackRecord& provider;
  TrackRecord& position;
  double weight;
};

// A user's showings of a provider count until they choose it, or until they have been expected to.
void count_showings(std::span<const Page> pages, Page& page, std::size_t step, const Totals& totals) {
  for (Showing& showing : page.showings) {
    const Contribution so_far = contribution_to(pages, showing.provider, step);
    if (so_far.is_chosen || so_far.expected >= 1) continue;
    const Entry entry(page, showing, totals);
    const double rate = entry.position.chosen[step] / (entry.position.expected[step] + kPriorShowings);
    showing.is_counted[step] = true;
    showing.expected[step] = std::clamp(static_cast<float>(rate), 0.0F, 1 - so_far.expected);
    entry.add_showing(step, showing.expected[step]);
  }
}

// A page counts at a step only once someone on it has been taken that far. So a user who hires nobody cannot
// lower anyone's record of hires by passing them over.
void count_choice(std::span<const Page> pages, Page& page, Key provider, Label label, const Totals& totals) {
  const std::size_t steps_counted =
      std::ranges::max(page.showings | std::views::transform(&Showing::reached));
  Showing& showing = *std::ranges::find(page.showings, provider, &Showing::provider);
  showing.reached = std::max(showing.reached, label);
  for (std::size_t step = 0; step < std::min<std::size_t>(label, kSteps); ++step) {
    if (step >= steps_counted) count_showings(pages, page, step, totals);
    if (!showing.is_counted[step] || contribution_to(pages, provider, step).is_chosen) continue;
    showing.is_chosen[step] = true;
    Entry(page, showing, totals).add_choice(step);
  }
}

bool shows(const Page& page, Key provider) {
  return std::ranges::contains(page.showings, provider, &Showing::provider);
}

}  // namespace

void Ledger::add_choice(const Page& page, Key provider, Label label, const Totals& totals) {
  if (!shows(page, provider)) return;
  auto own = std::ranges::find(pages, page.serial, &Page::serial);
  if (own != pages.end()) return count_choice(pages, *own, provider, label, totals);
  if (page.time <= totals.now - kLedgerLength || pages.size() >= kMaxLedgerPages) return;
  pages.push_back(page);
  count_choice(pages, pages.back(), provider, label, totals);
  // A hire may have been reported before the click that led to it.
  for (const HireReport& hire : hires) {
    if (const Key hired = key_of_provider(hire.provider_id); !hire.names_search && shows(page, hired))
      add_choice(hire.at, hired, kHire, totals);
  }
}

void Ledger::add_choice(Time at, Key provider, Label label, const Totals& totals) {
  const Time since = at - totals.join_window;
  const Time until = at + search_log::kClockSlack;
  Page* latest = nullptr;
  for (Page& page : pages) {
    if (page.time >= (latest != nullptr ? latest->time : since) && page.time <= until &&
        shows(page, provider))
      latest = &page;
  }
  if (latest != nullptr) count_choice(pages, *latest, provider, label, totals);
}

void Ledger::add_hire(HireReport report) {
  const auto same = std::ranges::find_if(hires, [&](const HireReport& known) {
    return known.source == report.source && known.provider_id == report.provider_id;
  });
  if (same == hires.end()) {
    hires.push_back(std::move(report));
  } else if (same->at <= report.at) {
    if (same->at == report.at) report.generation = same->generation;
    *same = std::move(report);
  }
  if (hires.size() > kMaxLedgerHires) hires.erase(std::ranges::min_element(hires, {}, &HireReport::at));
}

void Ledger::withdraw_hire(const HireReport& report, const Totals& totals) {
  std::erase_if(hires, [&](const HireReport& known) { return known.source == report.source; });
  if (std::ranges::contains(hires, report.provider_id, &HireReport::provider_id)) return;
  constexpr std::size_t kStep = kHire - 1;
  const Key provider = key_of_provider(report.provider_id);
  for (Page& page : pages) {
    const auto showing = std::ranges::find(page.showings, provider, &Showing::provider);
    if (showing == page.showings.end() || !std::exchange(showing->is_chosen[kStep], false)) continue;
    Entry entry(page, *showing, totals);
    entry.weight = -entry.weight;
    entry.add_choice(kStep);
  }
}

void Ledger::take_back(const Totals& totals) const {
  for (const Page& page : pages) {
    for (const Showing& showing : page.showings) {
      Entry entry(page, showing, totals);
      entry.weight = -entry.weight;
      for (std::size_t step = 0; step < kSteps; ++step) {
        if (showing.is_counted[step]) entry.add_showing(step, showing.expected[step]);
        if (showing.is_chosen[step]) entry.add_choice(step);
      }
    }
  }
}

void Ledger::expire(Time now, std::chrono::days retention) {
  std::erase_if(pages,
                [&](const Page& page) { return page.time <= now - std::min(kLedgerLength, retention); });
  std::erase_if(hires, [&](const HireReport& report) { return report.at <= now - retention; });
}

UserHistory Ledger::history() const {
  std::vector<HireReport> oldest_first = hires;
  std::ranges::sort(oldest_first, {},
                    [](const HireReport& report) { return std::pair(report.at, report.source); });
  std::map<Key, PastHire> by_provider;
  for (const HireReport& report : oldest_first) {
    const Key key = key_of_provider(report.provider_id);
    PastHire& hire = by_provider.try_emplace(key, report.provider_id, std::nullopt, key).first->second;
    if (std::exchange(hire.generation, report.generation) != report.generation) hire.stars.reset();
    if (report.stars) hire.stars = report.stars;
  }

  float dearness = 0;
  float choices = kPriorAverageChoices;
  for (const Showing& showing : pages | std::views::transform(&Page::showings) | std::views::join) {
    if (showing.reached == kShown || std::isnan(showing.dearness)) continue;
    dearness += showing.dearness;
    ++choices;
  }
  return {{std::from_range, by_provider | std::views::values}, dearness / choices};
}

}  // namespace cerca::feedback
