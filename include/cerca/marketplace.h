#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cerca/cells.h"
#include "cerca/engine.h"

// The marketplace as a whole.
namespace cerca {

// What searches are using now. It comes from memory, and is quick.
struct Status {
  std::size_t providers = 0;  // Active ones.
  std::int64_t config_version = 0;
  std::int64_t live_model = 0;  // 0 is the formula.
  Priors priors;
  bool has_coarse_places = false;
  std::uint64_t model_failures = 0;  // Searches that the formula answered because the model failed.
  std::string tiles_origin;          // Where the console's street map comes from; empty for none.
};
Status status_of(const Engine& engine);

// The names in the setting `fields`, in order.
std::vector<std::string> declared_fields(const Engine& engine);

// From memory, where only active providers are.
bool is_active_provider(const Engine& engine, std::string_view id);

struct CategoryOverview {
  std::string name;
  std::size_t listings = 0;
  std::vector<std::pair<std::string, std::size_t>> subcategories;
};

// What is on offer, and where. It visits every listing.
struct Overview {
  std::vector<CategoryOverview> categories;  // The most offered first, at both levels.
  std::optional<Place> center;               // Of the cell with the most listings.
};
Overview overview_of(const Engine& engine);

// The cells that a search there touches, near enough to draw. They are coarser if they would be thousands.
std::vector<Cell> cells_around(const Engine& engine, Place place, std::optional<double> radius_km = {});

// Gives `to` the configuration of `from`, but for a pinned model, which `to` does not have.
void copy_configuration(const Engine& from, Engine& to);

// A simulated store's reports and models say that they are. The mark cannot be removed.
bool is_simulated(const Engine& engine);
void mark_as_simulated(Engine& engine);

}  // namespace cerca
