#include "index/predicate.h"

#include <algorithm>
#include <ranges>

#include "index/node.h"

namespace cerca::index {
namespace {

using Test = Predicate::Test;

// Before any negation.
bool passes_test(const Predicate& term, const Subject& subject) {
  const IndexedProvider& provider = subject.provider;
  const IndexedListing& listing = subject.listing;
  const auto any_name_passes = [&](auto test) {
    return any_name(subject.index.vocabulary, provider, listing, term.names, test);
  };
  switch (term.test) {
    case Test::in_range: {
      const double value = number_of(provider, listing, term.number);
      return value >= term.low && value <= term.high;
    }
    case Test::has_name:
      return any_name_passes([&](Id id) { return std::ranges::binary_search(term.sorted_ids, id); });
    case Test::has_any_name: return any_name_passes([](Id) { return true; });
    case Test::id_in: return std::ranges::binary_search(term.sorted_ids, fingerprint_of(provider.id()));
    case Test::is_open: return subject.opening_state() == hours::State::open;
    case Test::is_open_within: return subject.is_open_within(term.window);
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

void add_lane_bounds(const Trades& trades, Predicate& term) {
  constexpr std::size_t kMostRanges = 16;  // More would cost each node more than they save.
  for (const std::uint64_t each : term.sorted_ids) {
    const auto id = static_cast<Id>(each);
    if (term.names >= NameSlot::first_stored) term.keyword_bits |= bit_of(keyword_of(term.names, id));
    if (term.names == NameSlot::category)
      term.trade_keys.emplace_back(Trades::first_key(id), Trades::last_key(id));
    if (term.names != NameSlot::subcategory) continue;
    for (const Id trade : trades.with_subcategory(id) | std::views::take(kMostRanges + 1))
      term.trade_keys.emplace_back(trades.all()[trade].key, trades.all()[trade].key);
  }
  if (term.trade_keys.size() > kMostRanges) term.trade_keys.clear();
}

}  // namespace

std::size_t Predicate::test_count() const {
  std::size_t count = 0;
  for_each_test([&](const Predicate&) { ++count; });
  return count;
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

Predicate in_range(NumberSlot slot, double low, double high) {
  return {.test = Test::in_range, .number = slot, .low = low, .high = high};
}

Predicate has_name(const Index& index, NameSlot slot, std::span<const std::string> names) {
  Predicate term{.test = Test::has_name, .names = slot};
  term.sorted_ids.reserve(names.size());
  for (const std::string& name : names) {
    if (const Id id = index.vocabulary.names(slot).find(name); id != kNoId) term.sorted_ids.push_back(id);
  }
  if (term.sorted_ids.empty()) return any_of({});
  std::ranges::sort(term.sorted_ids);
  add_lane_bounds(index.trades(), term);
  return term;
}

Predicate has_any_name(NameSlot slot) { return {.test = Test::has_any_name, .names = slot}; }

Predicate has_id_in(std::span<const std::string> ids) {
  Predicate term{.test = Test::id_in};
  term.sorted_ids.reserve(ids.size());
  for (const std::string& id : ids) term.sorted_ids.push_back(fingerprint_of(id));
  std::ranges::sort(term.sorted_ids);
  return term;
}

Predicate is_open() { return {.test = Test::is_open}; }

Predicate is_open_within(const hours::Window& window) {
  return {.test = Test::is_open_within, .window = window, .window_hours = hours::hours_of(window)};
}

bool holds(const Predicate& predicate, const Subject& subject) {
  return passes_test(predicate, subject) != predicate.is_negated;
}

}  // namespace cerca::index
