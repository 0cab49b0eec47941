#include "analysis/model_worth.h"

#include <fmt/format.h>

namespace cerca::analysis {
namespace {

std::string in_words(const Difference& difference, std::string_view what) {
  const auto [estimate, low, high] = difference;
  if (low <= 0 && high >= 0)
    return fmt::format("no clear change in {} yet (between {:+.1f} and {:+.1f})", what, 100 * low,
                       100 * high);
  return fmt::format("{:.1f} {} {} (between {:.1f} and {:.1f})", 100 * std::abs(estimate),
                     low > 0 ? "more" : "fewer", what, 100 * std::min(std::abs(low), std::abs(high)),
                     100 * std::max(std::abs(low), std::abs(high)));
}

}  // namespace

void HoldoutTally::add(const LabeledSearch& served) {
  if (served.impression.holdout == HoldoutSide::none || !served.is_trusted) return;
  const std::size_t side = served.impression.holdout == HoldoutSide::model ? 1 : 0;
  if (board_.add_page(served, side)) ++searches_[side];
}

std::optional<ModelWorth> HoldoutTally::worth() const {
  if (searches_[0] + searches_[1] == 0) return std::nullopt;
  ModelWorth worth{
      {board_.users(0), board_.users(1)}, searches_, board_.compare(kContact - 1), board_.compare(kHire - 1)};
  worth.verdict = worth.contacts.difference
                      ? fmt::format("in every 100 searches, the model brings {}, and {}",
                                    in_words(*worth.contacts.difference, "contacts"),
                                    in_words(*worth.hires.difference, "hires"))
                      : fmt::format(
                            "it is too early to tell what the model is worth: {} users kept the formula and "
                            "{} had the model, and each side needs {}",
                            worth.users[0], worth.users[1], stats::kFewestUsers);
  return worth;
}

}  // namespace cerca::analysis
