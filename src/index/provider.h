#pragma once

#include <cmath>
#include <functional>
#include <limits>
#include <span>
#include <string_view>

#include "geo/cells.h"
#include "geo/sphere.h"
#include "index/counted.h"
#include "index/slots.h"
#include "index/vocabulary.h"
#include "stats/reputation.h"

namespace cerca::index {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr Time kNever = Time::min();

// Providers with fewer ratings than this may get the exploration slot.
inline constexpr double kNewcomerRatings = 5;

// A rating history and what follows from it. Providers with the same history share one.
struct Reputation : Counted<Reputation> {
  Reputation(const stats::History& ratings, const stats::Reputation& from_ratings)
      : history(ratings), estimate(from_ratings) {}
  static void destroy(const Reputation* reputation) { delete reputation; }

  stats::History history;
  stats::Reputation estimate;
};

struct IndexedListing {
  geo::Point point;
  double price;  // Infinite when unpriced, which sorts last.
  Cell cell;
  Id spelling;  // Its category and subcategory, as it writes them.
  Id neighborhood;
};

struct ProviderFacts {
  Ref<const Reputation> reputation;
  Time last_active = kNever;
  double availability = 1;
  double reach_km = kInfinity;
  Id timetable = kNoId;
};

// Where in the text index a provider's words are found. It keeps its own through every write.
using TextSlot = std::uint32_t;

// One of a provider's texts that typed words can match.
struct TextSource {
  enum class Kind : std::uint8_t { name, description, title, field };
  Kind kind{};
  std::uint16_t position = 0;  // Of the listing, or among the declared fields.

  bool operator==(const TextSource&) const = default;
};

// The parts of an IndexedProvider that vary in size.
struct ProviderLists {
  std::vector<IndexedListing> listings;
  std::vector<double> numbers;  // By stored slot. NaN is missing, and so are slots past the end.
  std::vector<Keyword> sorted_keywords;
  std::vector<std::pair<std::uint8_t, std::string>> text_fields;  // By their position among those declared.
};

// All that searches need of an active provider, in double precision. It is one allocation, in which the
// listings, numbers, keywords and texts follow the object. It never changes: a write makes a new one.
class IndexedProvider : public ProviderFacts, public Counted<IndexedProvider> {
 public:
  static Ref<const IndexedProvider> make(const Provider& source, ProviderFacts facts,
                                         const ProviderLists& lists, TextSlot slot);
  static void destroy(const IndexedProvider* provider);

  std::span<const IndexedListing> listings() const {
    return {reinterpret_cast<const IndexedListing*>(this + 1), listing_count_};
  }
  // NaN if it is missing.
  double stored_number(std::size_t position) const {
    return position < number_count_ ? numbers()[position] : NAN;
  }
  // Sorted.
  std::span<const Keyword> keywords() const {
    return {reinterpret_cast<const Keyword*>(numbers() + number_count_), keyword_count_};
  }
  const TextSlot& text_slot() const {
    return *reinterpret_cast<const TextSlot*>(keywords().data() + keyword_count_);
  }
  std::string_view id() const { return {reinterpret_cast<const char*>(&text_slot() + 1), id_size_}; }
  std::string_view name() const { return {id().end(), name_size_}; }
  std::string_view attributes() const { return {name().end(), attributes_size_}; }

  struct ListingTexts {
    std::string_view id;
    std::string_view title;
  };
  ListingTexts texts_of(const IndexedListing& listing) const;

  // The name comes first, even if it is empty.
  using TextVisitor = std::function<void(TextSource, std::string_view)>;
  void for_each_text(const TextVisitor& visit) const;
  bool has_same_texts(const IndexedProvider& other) const;

 private:
  // Each listing's id and title, the description, and each text field's position and value.
  std::string_view more_texts() const;

  explicit IndexedProvider(ProviderFacts facts) : ProviderFacts(std::move(facts)) {}
  const double* numbers() const {
    return reinterpret_cast<const double*>(listings().data() + listing_count_);
  }

  // The schema's limits fit these widths, and `make` asserts it.
  std::uint64_t listing_count_ : 10 = 0;
  std::uint64_t number_count_ : 7 = 0;
  std::uint64_t has_more_texts_ : 1 = 0;
  std::uint64_t keyword_count_ : 13 = 0;
  std::uint64_t id_size_ : 8 = 0;
  std::uint64_t name_size_ : 10 = 0;
  std::uint64_t attributes_size_ : 15 = 0;
};
static_assert(sizeof(IndexedProvider) == 48, "there are millions of these");

}  // namespace cerca::index
