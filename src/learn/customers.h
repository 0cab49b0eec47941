#pragma once

#include "cerca/simulation.h"

// What simulated customers want, and what simulated providers are really like.
namespace cerca::learn {

// The patch that declares the fields below.
std::string_view fields_of_simulated_providers();
// They follow from the id, as does a quality that no field shows.
std::string attributes_of_simulated_provider(std::string_view id);

// A number from 0 to 1 that is always the same for a trait of someone's.
double trait_of(std::string_view id, std::string_view trait);

struct Customer {
  Taste taste;
  std::string_view id;
  const HiredPairs& hired;

  // The log-odds that they like a result at which they look.
  double utility(const SearchResult& result) const;
  // From 1 to 5, before rounding. Nothing for a taste whose customers do not come back.
  std::optional<double> satisfaction_with(std::string_view provider_id) const;
};

}  // namespace cerca::learn
