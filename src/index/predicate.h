#pragma once

#include <span>
#include <vector>

#include "index/index.h"

// Every filter is a tree of these. `holds` judges one listing exactly, and predicate-inl.h tells which lanes
// of a node may have such a listing. The walk itself knows nothing of any filter.
namespace cerca::index {

// A provider's id in few enough bytes for a cursor to carry hundreds.
using Fingerprint = std::uint64_t;
inline constexpr int kFingerprintBytes = 6;
inline Fingerprint fingerprint_of(std::string_view id) {
  return text::stable_hash(id) >> (64 - 8 * kFingerprintBytes);
}

// It refers to the names of the index that it was made for. A term about a missing value is false.
struct Predicate {
  enum class Test : std::uint8_t {
    all,  // Of `terms`; with none, it holds.
    any,

    // From `low` to `high`, both included.
    price_in,
    rating_in,
    rating_count_in,
    availability_in,
    number_in,  // The one in `slot`.

    // The name whose id is `name`.
    category_is,
    subcategory_is,
    neighborhood_is,
    has_keyword,  // Among those in `slot`.

    id_in,
    is_open,  // At the time of the search.
  };

  Test test = Test::all;
  bool is_negated = false;  // Never of `all` or `any`, so that no bound has to be turned inside out.
  std::uint8_t slot = 0;
  Id name = kNoId;
  double low = 0;
  double high = 0;
  std::vector<Fingerprint> sorted_ids;
  std::vector<Predicate> terms;

  // The part of the request that it came from, for `cerca why`.
  Diagnosis::Rule rule{};

  bool is_always_true() const { return test == Test::all && terms.empty(); }
  bool uses(Test wanted) const;
};

Predicate all_of(std::vector<Predicate> terms);
Predicate any_of(std::vector<Predicate> terms);
Predicate negation_of(Predicate predicate);

// `field` is one that the index keeps (slots.h). A time is in milliseconds, and a boolean is 0 or 1.
Predicate in_range(const schema::Field& field, double low, double high);
// Whatever its case and accents. A list has the name if any member does.
Predicate has_name(const Index& index, const schema::Field& field, std::string_view name);
Predicate has_id_in(std::span<const std::string> ids);
Predicate is_open();

// A listing that is being judged.
class Subject {
 public:
  // With no moment, everyone is open.
  Subject(const Index& in_index, const IndexedProvider& of_provider, const IndexedListing& the_listing,
          const std::optional<hours::Moment>& moment)
      : index(in_index), provider(of_provider), listing(the_listing), moment_(moment) {}

  // Worked out once, and only if it is asked for.
  hours::State opening_state() const {
    if (provider.timetable == kNoId || !moment_) return hours::State::open;
    if (!state_)
      state_ = hours::state_at(index.vocabulary.timetables->all[provider.timetable].schedule, *moment_);
    return *state_;
  }

  const Index& index;
  const IndexedProvider& provider;
  const IndexedListing& listing;

 private:
  const std::optional<hours::Moment>& moment_;
  mutable std::optional<hours::State> state_;
};

bool holds(const Predicate& predicate, const Subject& subject);

}  // namespace cerca::index
