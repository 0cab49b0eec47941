#pragma once

#include <cstdint>
#include <random>

#include "cerca/search.h"
#include "config/config.h"

// A made-up marketplace in Cali, for the demo, the simulation and the benchmarks. No one in it is real.
namespace cerca::synthetic {

// presets/catalog.es.json
std::string_view starter_catalog();

class Marketplace {
 public:
  explicit Marketplace(std::uint64_t seed, Time now);

  Provider next_provider();
  // A customer's place and need.
  SearchRequest next_search();

 private:
  struct Category {
    std::string name;
    std::vector<std::pair<std::string, double>> subcategories;  // With their usual prices.
  };

  double uniform() { return std::uniform_real_distribution()(random_); }
  double lognormal(double median, double spread) {
    return std::lognormal_distribution(std::log(median), spread)(random_);
  }
  // The first are the likeliest.
  std::size_t popular(std::size_t count);
  std::pair<Place, std::string_view> place();
  std::string business_name(const Category& category);
  Stars ratings();

  std::mt19937_64 random_;
  Time now_;
  std::vector<Category> categories_;
  std::size_t providers_ = 0;
};

}  // namespace cerca::synthetic
