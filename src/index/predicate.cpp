#include "index/predicate.h"

#include <algorithm>

#include "text/assert.h"

namespace cerca::index {
namespace {

using schema::field_named;
using Test = Predicate::Test;

// Before any negation.
bool passes_test(const Predicate& term, const Subject& subject) {
  const IndexedProvider& provider = subject.provider;
  const IndexedListing& listing = subject.listing;
  const stats::History& ratings = provider.reputation->history;
  const auto is_in_range = [&](double value) { return value >= term.low && value <= term.high; };
  switch (term.test) {
    case Test::price_in: return listing.price != kInfinity && is_in_range(listing.price);
    case Test::rating_in: return ratings.count > 0 && is_in_range(ratings.mean);
    case Test::rating_count_in: return is_in_range(ratings.count);
    case Test::availability_in: return is_in_range(provider.availability);
    case Test::number_in: return is_in_range(provider.number(term.slot));
    case Test::category_is: return subject.index.spelling_of(listing).category_id == term.name;
    case Test::subcategory_is:
      return subject.index.trades().all()[subject.index.spelling_of(listing).trade].subcategory == term.name;
    case Test::neighborhood_is: return listing.neighborhood == term.name;
    case Test::has_keyword:
      return std::ranges::binary_search(provider.keywords(), keyword_of(term.slot, term.name));
    case Test::id_in: return std::ranges::binary_search(term.sorted_ids, fingerprint_of(provider.id()));
    case Test::is_open: return subject.opening_state() == hours::State::open;
    case Test::all:
      for (const Predicate& each : term.terms) {
        if (!holds(each, subject)) return false;
      }
      return true;
    case Test::any:
      return std::ranges::any_of(term.terms, [&](const Predicate& each) { return holds(each, subject); });
  }
  std::unreachable();
}

// A name that nobody has, or an empty one, which stands for a missing value, makes a term that never holds.
Predicate name_term(Test test, const Names& names, std::string_view name, std::uint8_t slot = 0) {
  const Id id = names.find(name);
  return id == kNoId || names[id].empty() ? any_of({}) : Predicate{.test = test, .slot = slot, .name = id};
}

}  // namespace

bool Predicate::uses(Test wanted) const {
  return test == wanted ||
         std::ranges::any_of(terms, [&](const Predicate& term) { return term.uses(wanted); });
}

Predicate all_of(std::vector<Predicate> terms) { return {.test = Test::all, .terms = std::move(terms)}; }

Predicate any_of(std::vector<Predicate> terms) { return {.test = Test::any, .terms = std::move(terms)}; }

Predicate negation_of(Predicate predicate) {
  if (predicate.test != Test::all && predicate.test != Test::any) {
    predicate.is_negated = !predicate.is_negated;
    return predicate;
  }
  predicate.test = predicate.test == Test::all ? Test::any : Test::all;
  for (Predicate& term : predicate.terms) term = negation_of(std::move(term));
  return predicate;
}

Predicate in_range(const schema::Field& field, double low, double high) {
  const auto term = [&](Test test, std::uint8_t slot = 0) {
    return Predicate{.test = test, .slot = slot, .low = low, .high = high};
  };
  if (&field == &field_named("price")) return term(Test::price_in);
  if (&field == &field_named("rating")) return term(Test::rating_in);
  if (&field == &field_named("rating_count")) return term(Test::rating_count_in);
  if (&field == &field_named("availability")) return term(Test::availability_in);
  CERCA_ASSERT(storage_of(field) == Storage::number);
  return term(Test::number_in, slot_of(field));
}

Predicate has_name(const Index& index, const schema::Field& field, std::string_view name) {
  if (&field == &field_named("category"))
    return name_term(Test::category_is, index.trades().categories(), name);
  if (&field == &field_named("subcategory"))
    return name_term(Test::subcategory_is, index.trades().subcategories(), name);
  if (&field == &field_named("neighborhood"))
    return name_term(Test::neighborhood_is, *index.vocabulary.neighborhoods, name);
  CERCA_ASSERT(storage_of(field) == Storage::keyword);
  return name_term(Test::has_keyword, *index.vocabulary.keywords[slot_of(field)], name, slot_of(field));
}

Predicate has_id_in(std::span<const std::string> ids) {
  Predicate term{.test = Test::id_in};
  term.sorted_ids.reserve(ids.size());
  for (const std::string& id : ids) term.sorted_ids.push_back(fingerprint_of(id));
  std::ranges::sort(term.sorted_ids);
  return term;
}

Predicate is_open() { return {.test = Test::is_open}; }

bool holds(const Predicate& predicate, const Subject& subject) {
  return passes_test(predicate, subject) != predicate.is_negated;
}

}  // namespace cerca::index
