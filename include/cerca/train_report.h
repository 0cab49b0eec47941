#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cerca/features.h"

// What training found. Each model that was trained here keeps its own. The numbers of enumerations are
// stored.
namespace cerca {

// A mean, give or take `margin` with 95% confidence.
struct Estimate {
  double mean = 0;
  double margin = 0;
};

inline constexpr std::array<int, 3> kNdcgDepths{3, 5, 10};

struct RankerQuality {
  std::string ranker;  // "formula", "live" or "new".
  std::array<Estimate, kNdcgDepths.size()> ndcg;
};

// Which values of a feature a model ranks higher, with all else the same.
enum class Preference { mixed, higher, lower };

struct GroupTrial {
  FeatureGroup group{};
  bool is_used = false;
  double z = 0;  // By how many standard errors it improves the model's predictions of held-out searches.
};

struct TrainReport {
  // The new model, against what was live.
  enum class Outcome { cannot_tell, better, worse };

  bool simulated = false;
  std::size_t searches = 0;
  std::size_t results = 0;
  std::size_t results_needed = 0;
  std::size_t positives = 0;
  std::string verdict;  // In words.
  Outcome outcome = Outcome::cannot_tell;
  // While it cannot tell: about how many more searches that takes, if there is any sign.
  std::optional<std::size_t> more_searches_needed;

  // The rest is set only if there was enough to train on.
  bool trained = false;
  std::optional<std::int64_t> model;
  std::int64_t compared_with = 0;  // The model that was live; 0 is the formula.
  int trees = 0;
  int depth = 0;
  std::size_t held_out_searches = 0;
  std::size_t held_out_without_positive = 0;  // NDCG leaves these out.
  std::vector<RankerQuality> quality;
  std::vector<GroupTrial> groups;  // Those of which the log has values.
  // The model's inputs, which begin with the 15. The next two have an entry for each.
  std::vector<std::string> inputs;
  std::vector<float> importance;  // Shares of the total gain.
  std::vector<Preference> preferences;
  // How many standard errors the new model is ahead of what is live, at equal positions.
  double z_raw = 0;
  double z_centered = 0;
  double z_needed = 0;
  bool passed = false;
  bool promoted = false;
};

}  // namespace cerca
