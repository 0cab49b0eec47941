#pragma once

#include <span>
#include <vector>

#include "index/index.h"
#include "index/values.h"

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

    in_range,      // The number in `number` is from `low` to `high`, both included.
    has_name,      // One of the ids in `names` is among `sorted_ids`.
    has_any_name,  // `names` is not empty.
    id_in,         // The provider's fingerprint is among `sorted_ids`.
    is_open,       // At the time of the search.
    is_open_within,
  };

  Test test = Test::all;
  bool is_negated = false;  // Never of `all` or `any`, so that no bound has to be turned inside out.
  NumberSlot number{};
  NameSlot names{};
  double low = 0;
  double high = 0;
  std::vector<std::uint64_t> sorted_ids;
  std::vector<Predicate> terms;
  hours::Window window;

  // Of `has_name`: what a lane must have one of, where its columns can tell.
  std::uint32_t keyword_bits = 0;
  std::vector<std::pair<std::int32_t, std::int32_t>> trade_keys;
  hours::WeekMask window_hours{};

  // The part of the request that it came from: for `cerca why`, and for facets that are counted without it.
  Diagnosis::Rule rule{};
  std::string_view source;
  const IndexedField* only_field = nullptr;

  bool is_always_true() const { return test == Test::all && terms.empty(); }
  // Calls `visit` for each that is not `all` or `any`.
  void for_each_test(auto&& visit) const {
    if (test != Test::all && test != Test::any) visit(*this);
    for (const Predicate& term : terms) term.for_each_test(visit);
  }
  std::size_t test_count() const;
};

Predicate all_of(std::vector<Predicate> terms);
Predicate any_of(std::vector<Predicate> terms);
Predicate negation_of(Predicate predicate);

Predicate in_range(NumberSlot slot, double low, double high);
// Any of them, whatever its case and accents. A list has a name if any member does.
Predicate has_name(const Index& index, NameSlot slot, std::span<const std::string> names);
Predicate has_any_name(NameSlot slot);
Predicate has_id_in(std::span<const std::string> ids);
Predicate is_open();
Predicate is_open_within(const hours::Window& window);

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

  bool is_open_within(const hours::Window& window) const {
    return provider.timetable == kNoId || !moment_ ||
           hours::is_open_within(index.vocabulary.timetables->all[provider.timetable].schedule, window,
                                 moment_->holidays);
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
