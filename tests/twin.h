#pragma once

#include <functional>
#include <map>
#include <random>

#include "cerca/search.h"
#include "config/config.h"

// The ranking by brute force, in double precision and with the textbook's formulas, and worlds to try it on.
namespace cerca::test {

struct Ranked {
  const Provider* provider;
  const Listing* listing;
  double score;
  double distance_km;
};

using Providers = std::map<std::string, Provider>;

// What a listing must pass besides the request's own filters.
using Condition = std::function<bool(const Provider&, const Listing&)>;

// The number that a listing has in the field that the request sorts by.
using SortValue = std::function<std::optional<double>(const Provider&, const Listing&)>;

// Every candidate listing, best first.
std::vector<Ranked> rank_listings(const Providers& providers, const config::Config& config,
                                  const SearchRequest& request, const Condition& condition = {},
                                  const SortValue& sort_value = {});
// The same, with each provider once.
std::vector<Ranked> rank_providers(const Providers& providers, const config::Config& config,
                                   const SearchRequest& request, const Condition& condition = {},
                                   const SortValue& sort_value = {});

// Somewhere on Earth, at some scale, with much that ties.
class RandomWorld {
 public:
  explicit RandomWorld(std::uint64_t seed);

  std::string config_patch();
  Provider provider(std::string id);
  SearchRequest request();
  std::size_t below(std::size_t count) { return random_() % count; }

 private:
  double uniform(double low = 0, double high = 1) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  bool chance(double share) { return uniform() < share; }
  Place place();
  std::string category() { return std::string(1, static_cast<char>('a' + below(4))); }
  std::string subcategory() { return chance(0.15) ? "" : "s" + std::to_string(below(subcategories_)); }

  std::mt19937_64 random_;
  Place center_;
  double scale_km_;
  std::size_t subcategories_;
  std::vector<Place> shared_places_;
};

}  // namespace cerca::test
