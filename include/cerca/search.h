#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "cerca/features.h"
#include "cerca/provider.h"

namespace cerca {

inline constexpr int kMaxLimit = 1000;
// No cursor is given once more than this many were shown.
inline constexpr std::size_t kMaxPagingDepth = 500;
inline constexpr double kMinRadiusKm = 0.001;
inline constexpr double kMaxRadiusKm = 20016;  // Half of the way round the Earth.

inline constexpr std::size_t kMaxFilterBytes = 4096;
inline constexpr std::size_t kMaxFilterTerms = 100;
inline constexpr std::size_t kMaxFacetValues = 1000;

// The first three are blends of all five signals. The others are true orders, with ties going by relevance.
// The last two go by SearchRequest::sort_field, with missing values last.
enum class Sort { relevance, rating, distance, nearest, cheapest, ascending, descending };

struct SearchRequest {
  Place near;
  std::string category;
  std::string subcategory;
  std::string text;                 // What the user typed: a need, or a provider's name.
  std::optional<double> radius_km;  // The configuration's, when absent.
  bool widen = false;               // Double the radius until the page is full.
  Sort sort = Sort::relevance;
  int limit = 10;
  std::string cursor;      // An earlier response's next_cursor.
  std::optional<Time> at;  // Now, when absent.

  bool strict = false;  // Exact matches only.
  std::optional<double> min_rating;
  std::optional<double> min_price;
  std::optional<double> max_price;
  std::vector<std::string> tags;     // All of them.
  bool available = false;            // Open at `at`, with availability above 0.
  std::vector<std::string> exclude;  // Ids.

  std::string user_id;
  std::string neighborhood;

  bool explain = false;
  bool facets = false;
  bool coordinates = false;
  std::string preview;  // A configuration patch, for this search alone, which is then not logged.
  bool log = true;      // If the engine keeps a log. A search that is not logged is in no experiment either.
  // The answer is for someone who is not trusted, so it shows only privacy.public_attributes and
  // .public_tags.
  bool public_only = false;
  // Set it to false if `user_id` may be made up. The search is then logged, but teaches nothing.
  bool is_vouched = true;

  std::string filter;  // Such as "verified = true AND years >= 5". Write users' text with `filter_value`.
  std::string sort_field;
  bool total = false;
  std::vector<std::string> facet_fields;  // `facets` stands for subcategory, tags, price and rating.
  // Each facet is counted without the filter's top-level AND terms that name only its field.
  bool multi_select = false;

  bool prefix = false;  // The last word of `text` may be unfinished. Such a search teaches nothing.
  std::vector<std::string> ignore;  // Kinds of intent not to apply, by their names in kIntentNames.
};

// Any text as one value of a filter.
std::string filter_value(std::string_view text);

// Throws, naming the field, if the request is outside the limits. Every search does this first.
void check_request(const SearchRequest& request);

// One number for each of the five signals.
struct Signals {
  double distance = 0;
  double reputation = 0;
  double activity = 0;
  double category = 0;
  double availability = 0;

  bool operator==(const Signals&) const = default;
};

inline constexpr std::pair<std::string_view, double Signals::*> kSignals[] = {
    {"distance", &Signals::distance},
    {"reputation", &Signals::reputation},
    {"activity", &Signals::activity},
    {"category", &Signals::category},
    {"availability", &Signals::availability}};

// score = gate × Σ weights × signals
struct Explanation {
  Signals signals;
  Signals weights;
  double gate = 1;
  Features features{};
  std::vector<NamedFeature> more_features;
};

// The first three say how a listing's trade fits the one sought. The others say that typed words found the
// provider.
enum class Match { exact, category, related, name, text };

// Where the typed words are in one of a result's texts.
struct Highlight {
  struct Span {
    std::size_t begin = 0;  // In bytes.
    std::size_t end = 0;
  };
  std::string field;  // "name", "description", "title" or "attributes.NAME".
  std::string text;
  std::vector<Span> spans;
};

// A provider, with its best listing.
struct SearchResult {
  std::string id;
  std::string name;
  double score = 0;                  // The formula's.
  std::optional<float> model_score;  // Only where a model chose its place.
  bool explored = false;             // A newcomer in the exploration slot.
  double distance_km = 0;
  std::string category;
  std::string subcategory;
  Match match = Match::exact;
  std::optional<double> price;
  std::optional<double> rating;
  double rating_count = 0;
  std::string attributes;
  std::optional<Place> place;  // Where the listing is indexed; only if the request asks for coordinates.
  std::optional<Explanation> explanation;
  std::string listing_id;
  std::string title;
  std::string unit;
  std::vector<Highlight> highlights;  // If typed words found it.
  bool hired_before = false;          // By this user, if the search is vouched for.
};

// Why a page is empty, or is not quite what was asked for.
struct Notice {
  enum class Code {
    no_providers,
    unknown_category,
    unknown_subcategory,
    words_not_understood,
    filtered_out,
    nobody_within_radius,
    words_left_out
  };
  Code code{};
  std::string message;
  std::vector<std::string> closest;  // Known names like the unknown one.
};

struct Meaning {
  std::string category;
  std::string subcategory;  // Empty for the whole category.
  double confidence = 0;    // From 0 to 1.
};

struct TimeSpan {
  Time from;
  Time to;
};

struct NamedPlace {
  std::string name;
  Place center;
};

// How long a provider must be open, within the span that the words name.
inline constexpr std::chrono::minutes kTimeForJob{60};

// Typed words that say how to search, rather than for what.
struct Intent {
  enum class Kind { now, when, cheap, best, max_price, place };
  Kind kind{};
  std::string words;  // As they were typed.
  std::variant<std::monostate, TimeSpan, double, NamedPlace> value;
  bool applied = false;
};

inline constexpr std::array<std::string_view, 6> kIntentNames{"now",  "when",      "cheap",
                                                              "best", "max_price", "place"};

// What the typed words were taken for.
struct Understood {
  std::string name;  // Of the first result, if the words found it by that.
  std::optional<Meaning> trade;
  std::vector<Meaning> runners_up;
  std::vector<Intent> intents;
};

struct NamedCount {
  std::string name;
  std::size_t providers = 0;
};

// From `from`, up to but not including `to`; the last band of ratings includes 5.
struct Band {
  double from = 0;
  double to = 0;
  std::size_t providers = 0;
};

// A keyword's or a boolean's values, the commonest first.
struct ValueCount {
  std::variant<std::string, bool> value;
  std::size_t providers = 0;
};

// Absent if nobody has a value.
template <class T>
struct ValueRange {
  std::optional<T> min;
  std::optional<T> max;
};

struct FieldFacet {
  std::string name;
  std::variant<std::vector<ValueCount>, ValueRange<double>, ValueRange<Time>> summary;
};

// Counts of all the providers that the search could page through. Each counts once in each group it is in.
struct Facets {
  std::size_t providers = 0;
  std::vector<NamedCount> subcategories;
  std::vector<NamedCount> tags;
  std::vector<Band> prices;
  std::vector<Band> ratings;
  std::size_t unpriced = 0;
  std::size_t unrated = 0;
  std::vector<FieldFacet> fields;    // Any others that were asked for.
  std::vector<std::string> counted;  // The names of all that were. The rest above are empty.
};

struct SearchResponse {
  std::string search_id;  // For events and ratings; empty if the search was not logged.
  std::vector<SearchResult> results;
  std::string next_cursor;  // Empty on the last page.
  double radius_km = 0;     // After widening.
  std::optional<Understood> understood;
  std::optional<Facets> facets;
  std::optional<Notice> notice;
  std::optional<std::size_t> total;  // Of providers, if the request asks.
  // The user's side of a split experiment, or "holdout" for one whom learning.holdout keeps from the model.
  std::string variant;
};

struct SuggestRequest {
  Place near;
  std::string prefix;
  std::optional<double> radius_km;
  int limit = 8;
};

struct Suggestion {
  std::string text;
  std::string category;
  std::string subcategory;
};

// What one typed word was taken for, and where a provider has it.
struct WordDiagnosis {
  enum class Role { distinctive, trade, intent, filler };
  std::string word;
  Role role{};
  std::string field;    // As in a Highlight. Empty if the provider's texts lack the word.
  std::string matched;  // The provider's own words.
  int typos = 0;
};

// Where one provider stands in one search.
struct Diagnosis {
  enum class Rule {
    inactive,
    name,  // The typed words do not match it.
    excluded,
    trade,
    radius,
    service_radius,
    rings,
    min_rating,
    price,
    tags,
    available,
    filter
  };
  std::optional<Rule> excluded_by;
  std::string message;
  std::optional<std::size_t> rank;          // From 1, in the order served.
  std::optional<std::size_t> formula_rank;  // Only where a model set the order.
  std::optional<SearchResult> result;
  // Off the first page: that page's last result, and how much score it has over this provider from each
  // signal and from the gate. These sum to the difference of the scores.
  std::optional<SearchResult> last_on_page;
  Signals gap;
  double gate_gap = 0;
  std::string failed_term;  // With Rule::filter: that part of the request's filter.
  std::vector<WordDiagnosis> words;
};

}  // namespace cerca
