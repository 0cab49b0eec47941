#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cerca/provider.h"
#include "feedback/shared_map.h"
#include "text/hash.h"

// What customers' choices say of each provider and each user. docs/features.md has the rules.
namespace cerca::feedback {

inline Key key_of_provider(std::string_view id) { return text::stable_hash(id); }
// Only a holder of the store's secret can tell whose it is.
Key key_of_user(std::string_view secret, std::string_view id);

// Click, contact and hire.
inline constexpr std::size_t kSteps = 3;
template <class T>
using ByStep = std::array<T, kSteps>;

// For each step: the log of how often a provider was chosen, over how often its positions are.
using Lifts = ByStep<float>;

// Counts in which the older weigh less.
struct TrackRecord {
  Time as_of;
  ByStep<double> chosen{};
  ByStep<double> expected{};
  std::uint32_t generation = 0;  // How often the provider's id has been deleted.

  void fade_to(Time now);
  // What a showing of that time weighs now.
  double weight_of(Time shown_at) const;
  bool has_faded_away() const;
  Lifts lifts() const;
};

// What a search needs of one.
struct Standing {
  Lifts lifts{};
  std::uint32_t generation = 0;
};

struct PastHire {
  std::string provider_id;
  std::optional<float> stars;  // The latest that the user gave it.
  Key provider = 0;
  std::uint32_t generation = 0;

  bool was_rated_well() const { return stars >= 4; }
  bool operator==(const PastHire&) const = default;
};

struct UserHistory {
  std::vector<PastHire> hires;  // One for each provider, in order of `provider`.
  float price_taste = 0;        // Above 0, they choose dearer results than their pages have on average.

  bool operator==(const UserHistory&) const = default;
};

// All that searches need of it, at one moment. Copying it is cheap.
struct Records {
  SharedMap<Standing> providers;
  SharedMap<std::shared_ptr<const UserHistory>> users;
  std::shared_ptr<const std::string> secret;  // Set if there are users.

  // Null for a user who has done nothing.
  const UserHistory* history_of(std::string_view user_id) const;

  // Whoever takes over a deleted provider's id does not get its customers. The next two go by that.
  bool is_of_present_holder(const PastHire& hire) const;
  const PastHire* hire_of(const UserHistory& user, Key provider) const;
  std::vector<std::string> providers_hired_by(std::string_view user_id) const;
};

}  // namespace cerca::feedback
