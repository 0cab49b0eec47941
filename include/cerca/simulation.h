#pragma once

#include <atomic>
#include <random>
#include <set>

#include "cerca/engine.h"

// Made-up customers, to try learning on. Link cerca::learn.
namespace cerca {

// What simulated customers care for: with `formula`, just the formula's score, and with `position`, nothing.
enum class Taste {
  thrifty,
  careful,
  interacting,
  neighborly,
  exacting,
  formula,
  position,
  returning,
  seasoned
};

// These have a home, a few needs that recur, and a memory of whom they hired.
inline bool comes_back(Taste taste) { return taste >= Taste::returning; }

using HiredPairs = std::set<std::pair<std::string, std::string>>;  // Of a user and a provider.

struct Traffic {
  std::size_t searches = 0;
  std::size_t clicks = 0;
  std::size_t contacts = 0;
  std::size_t hires = 0;
};

// Expected hires in a hundred searches, under three orders of the formula's best 100.
struct Forecast {
  double formula = 0;
  double served = 0;
  double best = 0;
};

// Seeded customers who look less the further down the page, and search, click, contact, hire and rate through
// a real engine. It runs only on a store that it made, so its traffic never mixes with real traffic.
class Simulation {
 public:
  // A store that does not exist is made: a copy of `original`'s providers and settings, or else a synthetic
  // marketplace of `providers`. `start` is then when its history begins, and `end` the latest it can reach.
  Simulation(const std::string& db, std::uint64_t seed, Taste taste, Time start, Time end,
             const Engine* original = nullptr, std::size_t providers = 5000);

  // Spread evenly over `duration`, from where the last run stopped.
  Traffic run(std::size_t searches, std::chrono::milliseconds duration, std::size_t users);
  // Logs nothing, and disturbs no later run.
  Forecast forecast(std::size_t searches) const;

  // How likely the user is to click a result, of a search with `explain`, if they look at it.
  double appeal(std::string_view user_id, const SearchResult& result) const;

  Engine& engine() { return engine_; }
  // Told of each hire.
  std::function<void(const SearchResult&)> on_hire;

 private:
  struct Need {
    Place place;
    std::string neighborhood;
    std::string category;
    std::string subcategory;
  };

  void populate(const Engine* original, std::size_t providers, std::uint64_t seed);
  SearchRequest next_request(std::mt19937_64& random) const;
  double expected_hires(const SearchRequest& request, std::span<const SearchResult> page) const;
  void act(const SearchRequest& request, Traffic& traffic);

  Taste taste_;
  Time end_;
  std::mt19937_64 random_;
  std::atomic<Time> clock_;
  Engine engine_;
  std::vector<Need> needs_;
  std::size_t users_ = 1;
  HiredPairs hired_;
};

}  // namespace cerca
