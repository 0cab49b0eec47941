#pragma once

#include <cmath>
#include <functional>

#include "cerca/log.h"
#include "feedback/records.h"

namespace cerca::feedback {

// Results further down may never have been seen, so they are no showings.
inline constexpr std::size_t kPositions = 10;
// For this long, a user counts once for a provider.
inline constexpr std::chrono::days kLedgerLength(90);
inline constexpr std::size_t kMaxLedgerPages = 100;
inline constexpr std::size_t kMaxLedgerHires = 200;

// One result of a page on which the user chose someone.
struct Showing {
  Key provider = 0;
  float dearness = NAN;  // Its log price ratio, less the page's mean.
  Label reached = kShown;
  // What it added to its provider's record, and its position's.
  ByStep<float> expected{};
  ByStep<bool> is_counted{};
  ByStep<bool> is_chosen{};
};

struct Page {
  std::uint64_t serial = 0;
  Time time;
  std::uint32_t first_position = 1;
  std::vector<Showing> showings;
};

struct HireReport {
  std::string provider_id;
  Key source = 0;  // Reports of one provider from the same source stand for each other.
  Time at;
  std::optional<float> stars;
  bool names_search = false;
  std::uint32_t generation = 0;  // Of the provider's record, when the report came.
};

// The counts that all users' ledgers add up to.
struct Totals {
  Time now;
  // Here, `expected` is the number of showings.
  std::array<TrackRecord, kPositions>& positions;
  std::function<TrackRecord&(Key provider)> record_of;
  std::chrono::days join_window;  // How long after a page a choice that names none can be from it.
};

// What one user has done. It makes each of their choices count once, however often and late it is reported,
// and lets all that they added to the totals be taken back.
struct Ledger {
  std::vector<Page> pages;
  std::vector<HireReport> hires;

  // `page` is as it was served. It is ignored if it is too old, or if the ledger is full.
  void add_choice(const Page& page, Key provider, Label label, const Totals& totals);
  // For a choice that names no search: on the latest page before it that showed the provider.
  void add_choice(Time at, Key provider, Label label, const Totals& totals);

  void add_hire(HireReport report);
  void withdraw_hire(const HireReport& report, const Totals& totals);

  void take_back(const Totals& totals) const;
  void expire(Time now, std::chrono::days retention);
  bool is_empty() const { return pages.empty() && hires.empty(); }
  UserHistory history() const;
};

}  // namespace cerca::feedback
