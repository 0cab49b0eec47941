#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cerca/error.h"
#include "cerca/provider.h"

namespace cerca {

// Creates or replaces a provider. Fields left out return to their defaults, except ratings and version.
struct Put {
  ProviderUpdate provider;
};

// Changes some fields of a provider that exists.
struct Patch {
  ProviderUpdate provider;
};

// Leaves a tombstone, so that an older write cannot bring the provider back.
struct Delete {
  std::string id;
  std::optional<std::int64_t> version;
};

// Replaces the provider's listing of the same id, or adds it. `version` is the provider's, as in a Patch.
struct PutListing {
  std::string provider_id;
  ListingUpdate listing;
  std::optional<std::int64_t> version;
};

// A provider keeps at least one listing.
struct DeleteListing {
  std::string provider_id;
  std::string listing_id;
  std::optional<std::int64_t> version;
};

// One customer's rating. The same `id` counts once; sent again with other stars, it is corrected. Stars that
// it had before are taken for a late copy of that write, and change nothing, unless the caller insists.
struct Rating {
  std::string id;
  std::string provider_id;
  double stars = 0;
  std::string search_id;  // The search that led to the hire, if known.
  std::string user_id;
  bool insists = false;
};

// Throws, naming the field, as writing it would.
void check_rating(const Rating& rating);

struct WithdrawRating {
  std::string id;
};

using Write = std::variant<Put, Patch, Delete, Rating, WithdrawRating, PutListing, DeleteListing>;

enum class Outcome {
  created,
  updated,
  deleted,
  unchanged,  // The store already said this.
  stale,      // The version was not above the stored one, or the rating was withdrawn: nothing changed.
};

// What a customer did with a result. It names its search, or else its user, whose latest search that showed
// the provider is then taken.
struct Event {
  // The numbers are labels, and are stored.
  enum class Type { click = 1, contact = 2, hire = 3 };
  Type type = Type::click;
  std::string provider_id;
  std::string search_id;
  std::string user_id;
  std::optional<Time> at;  // Now, when absent.
  // For hires from before cerca: the trade, and the rating given.
  std::string category;
  std::optional<double> stars;
  // If false, it counts only by the id of a search that was vouched for, and never by `user_id`.
  bool is_vouched = true;
};

// Gives the next provider to import, or nothing at the end. If it throws, nothing is stored.
using ProviderSource = std::function<std::optional<ProviderUpdate>()>;

struct ImportOptions {
  enum class Mode {
    // Changes only the fields given, and never lowers a rating count, moves last_active back or revives a
    // deleted id, so that an old file cannot undo live data.
    guarded,
    overwrite,  // Changes only the fields given, with no guard.
    put,        // Each provider is a Put.
  };
  Mode mode = Mode::guarded;
  bool dry_run = false;
  // Told why the provider last given was refused, and the import goes on. Without it, the import fails.
  std::function<void(const Error&)> on_refused;
};

struct ImportSummary {
  std::size_t created = 0;
  std::size_t updated = 0;
  std::size_t unchanged = 0;
  std::size_t stale = 0;
  // What the guard kept from the store.
  std::size_t kept_ratings = 0;
  std::size_t kept_last_active = 0;
  std::size_t kept_deleted = 0;
  bool set_priors = false;
};

}  // namespace cerca
