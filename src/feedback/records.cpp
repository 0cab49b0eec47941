#include "feedback/records.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "codec/secrets.h"

namespace cerca::feedback {
namespace {

constexpr std::chrono::days kHalfLife(90);
// Each provider starts as if it had been chosen this often, and just as often as expected.
constexpr double kPriorChoices = 2;
// Any user can click and make contact, so this many might all be a provider's friends, or a rival's.
constexpr double kDoubtedUsers = 10;

double share_left_after(std::chrono::milliseconds time) {
  return std::exp2(-std::max(0.0, std::chrono::duration<double>(time) / kHalfLife));
}

double lift_of(double chosen, double expected) {
  return std::log((std::max(0.0, chosen) + kPriorChoices) / (std::max(0.0, expected) + kPriorChoices));
}

}  // namespace

Key key_of_user(std::string_view secret, std::string_view id) { return codec::signature(secret, id); }

void TrackRecord::fade_to(Time now) {
  const double share = share_left_after(now - as_of);
  for (std::size_t step = 0; step < kSteps; ++step) {
    chosen[step] *= share;
    expected[step] *= share;
  }
  as_of = now;
}

double TrackRecord::weight_of(Time shown_at) const { return share_left_after(as_of - shown_at); }

bool TrackRecord::has_faded_away() const {
  return generation == 0 && std::max(std::ranges::max(chosen), std::ranges::max(expected)) < 0.001;
}

// Only a back end can report a hire. So clicks and contacts are taken as uncertain by a few users either way,
// and within that range their lifts are as near to that of hires as they can be.
Lifts TrackRecord::lifts() const {
  const double of_hires = lift_of(chosen.back(), expected.back());
  Lifts all;
  for (std::size_t step = 0; step < kSteps; ++step) {
    all[step] = static_cast<float>(std::clamp(of_hires, lift_of(chosen[step] - kDoubtedUsers, expected[step]),
                                              lift_of(chosen[step], expected[step] - kDoubtedUsers)));
  }
  return all;
}

bool Records::is_of_present_holder(const PastHire& hire) const {
  return hire.generation == providers.at(hire.provider).generation;
}

const PastHire* Records::hire_of(const UserHistory& user, Key provider) const {
  const auto found = std::ranges::lower_bound(user.hires, provider, {}, &PastHire::provider);
  return found != user.hires.end() && found->provider == provider && is_of_present_holder(*found) ? &*found
                                                                                                  : nullptr;
}

std::vector<std::string> Records::providers_hired_by(std::string_view user_id) const {
  const UserHistory* user = history_of(user_id);
  std::vector<std::string> ids;
  for (const PastHire& hire : user != nullptr ? user->hires : std::span<const PastHire>()) {
    if (is_of_present_holder(hire)) ids.push_back(hire.provider_id);
  }
  return ids;
}

const UserHistory* Records::history_of(std::string_view user_id) const {
  if (users.is_empty() || user_id.empty()) return nullptr;
  return users.at(key_of_user(*secret, user_id)).get();
}

}  // namespace cerca::feedback
