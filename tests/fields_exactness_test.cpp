// Filters, sorts and facets over random declared fields, against the brute-force twin.
#include <fmt/ranges.h>
#include <hwy/targets.h>

#include "text/fold.h"
#include "twin_fields.h"
#include "world.h"

namespace cerca::test {
namespace {

struct Case {
  World& world;
  RandomFields& fields;
  SearchRequest request;
  std::vector<TwinTerm> terms;  // With ANDs between.
  SortValue sort_value;

  // With `left_out`, without the terms that name only that field.
  Condition condition(const std::string& left_out = "") const {
    return [this, only = std::set{left_out}](const Provider& p, const Listing& l) {
      return std::ranges::all_of(
          terms, [&](const TwinTerm& term) { return term.fields == only || term.holds(p, l); });
    };
  }
  std::vector<Ranked> expected() const {
    return rank_providers(world.providers, *world.config, request, condition(), sort_value);
  }
};

Case random_case(World& world, RandomFields& fields) {
  Case made{world, fields, world.random.request()};
  SearchRequest& request = made.request;
  for (std::size_t count = world.random.below(4); count > 0; --count) {
    made.terms.push_back(fields.term(world.providers, *request.at, 2));
    request.filter += (request.filter.empty() ? "" : " AND ") + made.terms.back().text;
  }
  if (const TwinField& field = fields.any(); field.type != "keyword" && field.type != "id") {
    request.sort = world.random.below(2) == 0 ? Sort::ascending : Sort::descending;
    request.sort_field = field.name;
    made.sort_value = [field](const Provider& p, const Listing& l) { return field.values_of(p, l).number; };
  }
  return made;
}

// Among writes and changes of `fields`, and on each processor target in turn.
void for_random_cases(std::uint64_t seeds, const std::function<void(Case&)>& check) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (std::uint64_t seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    RandomFields fields(seed);
    World world(seed, seed % 16 == 11 ? 1500 : 200,
                [&](Provider& provider) { fields.add_attributes(provider); });
    for (std::size_t round = 0; round < 18 && !testing::Test::HasFailure(); ++round) {
      if (round % 6 == 0) {
        world.config = config::patched(*world.config, fields.redeclare());
        world.rebuild();
      }
      world.churn(round == 0 ? world.ids : world.ids / 10);
      Case each = random_case(world, fields);
      SCOPED_TRACE(fmt::format("seed {}, round {}, by {}: {}", seed, round, each.request.sort_field,
                               each.request.filter));
      hwy::SetSupportedTargetsForTest(targets[round % targets.size()]);
      check(each);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(FieldsExactness, FiltersAndSortsAgreeWithBruteForceFromPageToPage) {
  std::size_t found = 0;
  for_random_cases(100, [&](Case& each) {
    const std::vector<Ranked> expected = each.expected();
    each.request.limit = each.request.limit % 15 + 1;
    std::vector<SearchResult> pages;
    for (int page = 0; page < 3 && (page == 0 || !each.request.cursor.empty()); ++page) {
      const SearchResponse response = run(each.world.view(), each.request);
      pages.append_range(response.results);
      each.request.cursor = response.next_cursor;
    }
    ASSERT_EQ(disagreement(pages, expected, 3UZ * each.request.limit), "");
    found += pages.size();
  });
  EXPECT_GT(found, 5000U);
}

TEST(FieldsExactness, WideningStopsAtTheFirstRadiusThatFillsThePage) {
  for_random_cases(24, [](Case& each) {
    SearchRequest widening = each.request;
    widening.widen = widening.total = true;
    const SearchResponse response = run(each.world.view(), widening);
    while (*each.request.radius_km < 50 && std::ssize(each.expected()) < each.request.limit)
      each.request.radius_km = std::min(50.0, 2 * *each.request.radius_km);
    ASSERT_EQ(response.radius_km, each.request.radius_km);
    ASSERT_EQ(disagreement(response.results, each.expected(), each.request.limit), "");
    ASSERT_EQ(response.total, each.expected().size());
  });
}

// A facet as lines of text, in no particular order.
using Lines = std::set<std::string>;

Lines counted_by_brute_force(const Case& each, const TwinField& field, std::span<const Band> bands) {
  std::map<std::string, std::set<const Provider*>> groups;
  std::vector<double> numbers;
  const Condition condition = each.condition(each.request.multi_select ? field.name : "");
  for (const Ranked& r :
       rank_listings(each.world.providers, *each.world.config, each.request, condition, each.sort_value)) {
    const auto [number, names] = field.values_of(*r.provider, *r.listing);
    for (const std::string& name : names) groups[name].insert(r.provider);
    if (field.name == "price" || field.name == "rating") {
      const auto band = std::ranges::find_if(
          bands, [&](Band b) { return number >= b.from && (number < b.to || b.to == 5); });
      groups[!number               ? "none"
             : band == bands.end() ? "no band"
                                   : fmt::to_string(band->from)]
          .insert(r.provider);
    } else if (number && names.empty()) {
      numbers.push_back(*number);
    }
  }
  Lines lines;
  for (const auto& [name, providers] : groups) lines.insert(fmt::format("{}: {}", name, providers.size()));
  if (!numbers.empty())
    lines.insert(fmt::format("{} to {}", std::ranges::min(numbers), std::ranges::max(numbers)));
  return lines;
}

Lines counted_by_index(const Facets& facets, const std::string& name) {
  Lines lines;
  const auto add = [&](const auto& group, std::size_t providers) {
    if (providers > 0) lines.insert(fmt::format("{}: {}", text::fold(fmt::to_string(group)), providers));
  };
  if (name == "subcategory" || name == "tags") {
    for (const NamedCount& count : name == "tags" ? facets.tags : facets.subcategories)
      add(count.name, count.providers);
  } else if (name == "price" || name == "rating") {
    for (const Band& band : name == "price" ? facets.prices : facets.ratings) add(band.from, band.providers);
    add("none", name == "price" ? facets.unpriced : facets.unrated);
  } else {
    const auto& summary = std::ranges::find(facets.fields, name, &FieldFacet::name)->summary;
    if (const auto* counts = std::get_if<std::vector<ValueCount>>(&summary)) {
      for (const ValueCount& count : *counts)
        std::visit([&](const auto& value) { add(value, count.providers); }, count.value);
    }
    if (const auto* range = std::get_if<ValueRange<double>>(&summary); range != nullptr && range->min)
      lines.insert(fmt::format("{} to {}", *range->min, *range->max));
    if (const auto* range = std::get_if<ValueRange<Time>>(&summary); range != nullptr && range->min)
      lines.insert(fmt::format("{} to {}", range->min->time_since_epoch().count(),
                               range->max->time_since_epoch().count()));
  }
  return lines;
}

TEST(FieldsExactness, TotalsAndFacetsAgreeWithBruteForce) {
  std::size_t lines = 0;
  for_random_cases(64, [&](Case& each) {
    each.request.total = true;
    each.request.multi_select = each.world.random.below(2) == 0;
    std::vector<TwinField> asked;
    for (const TwinField& field : each.fields.all()) {
      if (field.type == "id" || each.world.random.below(2) == 0) continue;
      each.request.facet_fields.push_back(asked.emplace_back(field).name);
    }
    const SearchResponse response = run(each.world.view(), each.request);
    ASSERT_EQ(response.total, each.expected().size());
    for (const TwinField& field : asked) {
      const Lines counted = counted_by_index(*response.facets, field.name);
      const auto& bands = field.name == "price" ? response.facets->prices : response.facets->ratings;
      ASSERT_EQ(counted, counted_by_brute_force(each, field, bands)) << field.name;
      lines += counted.size();
    }
  });
  EXPECT_GT(lines, 5000U);
}

TEST(FieldsExactness, WhyGivesTheTrueRankOrATermThatFails) {
  std::size_t named = 0;
  for_random_cases(24, [&](Case& each) {
    const search::View view = each.world.view();
    const std::vector<Ranked> expected = each.expected();
    for (const auto& [id, provider] : each.world.providers) {
      if (!provider.active || each.world.random.below(10) > 0) continue;
      const Diagnosis diagnosis = search::diagnose(view, *view.index.find(id), each.request, kNow);
      const auto place = std::ranges::find(expected, &provider, &Ranked::provider);
      ASSERT_EQ(diagnosis.rank.value_or(expected.size() + 1), place - expected.begin() + 1UZ);
      if (diagnosis.excluded_by != Diagnosis::Rule::filter) continue;
      ++named;
      ASSERT_TRUE(std::ranges::any_of(each.terms, [&](const TwinTerm& term) {
        return term.text.contains(diagnosis.failed_term) &&
               !std::ranges::all_of(provider.listings, std::bind_front(term.holds, provider));
      })) << diagnosis.failed_term;
    }
  });
  EXPECT_GT(named, 100U);
}

}  // namespace
}  // namespace cerca::test
