#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cerca/models.h"
#include "stats/formula.h"
#include "stats/priors.h"
#include "stats/reference_price.h"
#include "stats/reputation.h"
#include "text/hash.h"
#include "text/names.h"
#include "text/time.h"

// The configuration, checked and typed. Its defaults are in defaults.json, and nowhere else.
namespace cerca::config {

struct Area {
  double south, west, north, east;

  bool contains(Place place) const {
    const bool within_lon =
        west <= east ? place.lon >= west && place.lon <= east : place.lon >= west || place.lon <= east;
    return within_lon && place.lat >= south && place.lat <= north;
  }
  bool operator==(const Area&) const = default;
};

struct Market {
  text::TimeZone time_zone;
  std::string currency;
  std::string locale;
  std::optional<Area> area;
  std::vector<std::chrono::local_days> sorted_holidays;

  bool operator==(const Market&) const = default;
};

inline constexpr std::size_t kMaxDeclaredFields = 64;

// A key of providers' `attributes` that has a type.
struct DeclaredField {
  enum class Type { boolean, number, time, keyword, text };
  static constexpr text::Names<Type, 5> kTypeNames{"boolean", "number", "time", "keyword", "text"};

  std::string name;
  Type type{};

  bool operator==(const DeclaredField&) const = default;
};

struct Privacy {
  enum class Places { automatic, coarse, exact };
  Places places{};
  int resolution = 0;
  std::vector<std::string> public_attributes;
  std::vector<std::string> sorted_folded_public_tags;
};

struct Affinity {
  std::string folded_category;
  double value = 0;
};

struct AffinityPair {
  std::array<std::string, 2> categories;
  double value = 0;
};

inline constexpr std::array<std::string_view, 3> kLanguages{"es", "en", "pt"};

struct Words {
  std::vector<std::string> languages;
  std::vector<std::string> ignored;

  bool operator==(const Words&) const = default;
};

struct CatalogEntry {
  std::string category;
  std::string subcategory;
  std::vector<std::string> synonyms;
  std::map<std::string, std::vector<std::string>> translations;  // More synonyms, by language.

  bool operator==(const CatalogEntry&) const = default;
};

struct Log {
  std::chrono::days retention{};
  std::int64_t max_bytes = 0;
  std::int64_t min_free_disk_bytes = 0;
  std::chrono::days join_window{};
};

// What training leaves out.
struct Exclusions {
  std::vector<std::string> providers;
  std::vector<std::string> users;
  std::vector<std::pair<Time, Time>> periods;  // Up to, but not including, the second.
};

struct Learning {
  std::optional<std::int64_t> model;  // Absent: whichever is live.
  bool prefers_onnx_runtime = false;
  std::size_t window = 0;
  std::size_t min_results = 0;
  std::size_t max_results = 0;
  double promotion_z = 0;
  std::optional<std::chrono::milliseconds> retrain_interval;
  Exclusions exclusions;
  bool trusts_anyone = false;                // Otherwise only searches that were vouched for teach anything.
  double holdout = 0;                        // The share of users who keep the formula.
  std::vector<FeatureGroup> feature_groups;  // Those that training may take, besides the basic one.
};

struct Config {
  std::string json;  // The whole document, defaults included.

  Market market;
  std::vector<DeclaredField> fields;        // By name.
  std::vector<std::string> learned_fields;  // Kept apart, since `learn` is no concern of the index's.
  double radius_km = 0;
  double widen_max_km = 0;
  Privacy privacy;
  int cell_resolution = 0;
  std::optional<int> rings;
  std::array<Signals, 3> weights;  // Of the sorts relevance, rating and distance.
  stats::DistanceCurve distance;
  stats::ActivityCurve activity;
  double same_subcategory_fit = 0;
  double same_category_fit = 0;
  bool blends_related = false;  // Otherwise related categories follow the one sought.
  double opens_soon_availability = 0;
  std::chrono::milliseconds soon{};
  stats::ReputationModel reputation;
  std::optional<double> prior_mean;
  std::optional<double> prior_weight;
  stats::PriorsModel priors;
  stats::PriceModel price;
  std::optional<std::size_t> exploration_position;  // From 1.
  std::size_t exploration_candidates = 0;
  Log log;
  Learning learning;
  std::string tiles_origin;  // Where the console's street map comes from; empty for none.
  std::vector<AffinityPair> affinity_pairs;
  text::Map<std::vector<Affinity>> affinities;  // By folded category, both ways.
  Words words;
  std::vector<CatalogEntry> catalog;
  std::uint64_t words_digest = 0;  // Of those two, which are long to compare.

  std::span<const Affinity> related_to(std::string_view folded_category) const {
    const auto found = affinities.find(folded_category);
    return found == affinities.end() ? std::span<const Affinity>() : found->second;
  }

  Priors pinned(Priors learned) const {
    return {prior_mean.value_or(learned.mean), prior_weight.value_or(learned.weight)};
  }
};

using ConfigPtr = std::shared_ptr<const Config>;

const ConfigPtr& defaults();

// A whole document, such as ConfigVersion::json. Settings that are newer than it have their defaults.
ConfigPtr parse(std::string_view document);

// Applies a JSON merge patch, in which null stands for the default. Throws, naming the key.
ConfigPtr patched(const Config& base, std::string_view patch);

// The same, for a variant or a preview: the patch may change only how results are ranked.
ConfigPtr varied(const Config& base, std::string_view patch);

// "2026-12-01..2026-12-07", both days included, or one day, in the market's time zone.
// Throws, naming `field`.
std::pair<Time, Time> parse_period(std::string_view text, const Market& market, const std::string& field);

// The merge patch that turns one whole document into another, on one line.
std::string difference(std::string_view from, std::string_view to);

// As the setting `affinities` has them.
std::string to_json(const std::vector<AffinityPair>& pairs);

// The same JSON with no spaces or comments.
std::string compact(std::string_view json);

}  // namespace cerca::config
