// The index against its brute-force twin.
#include <fmt/format.h>
#include <hwy/targets.h>

#include <set>

#include "index/node.h"
#include "world.h"

namespace cerca::test {
namespace {

TEST(Exactness, AgreesWithBruteForceOnEveryProcessorTarget) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  std::size_t results_compared = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    World world(seed, seed % 20 == 0 ? 3000 : 300);
    for (int round = 0; round < 24; ++round) {
      world.churn(world.ids / 10);
      const SearchRequest request = world.random.request();
      const auto expected = rank_providers(world.providers, *world.config, request);
      std::set<std::vector<double>> scores_by_target;
      for (const std::int64_t target : targets) {
        hwy::SetSupportedTargetsForTest(target);
        const auto results = run(world.view(), request).results;
        ASSERT_EQ(disagreement(results, expected, request.limit), "")
            << "seed " << seed << ", round " << round << ", " << hwy::TargetName(target);
        std::vector<double> scores(results.size());
        std::ranges::transform(results, scores.begin(), &SearchResult::score);
        scores_by_target.insert(scores);
        results_compared += results.size();
      }
      ASSERT_EQ(scores_by_target.size(), 1U) << "scores differ by processor";
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_GT(results_compared, 20'000 * targets.size());
}

void lower_bounds(index::Node& node, const std::function<void(index::Columns&)>& lower) {
  lower(const_cast<index::Columns&>(node.columns()));
  for (std::size_t lane = 0; node.is_branch() && lane < node.count; ++lane)
    lower_bounds(*static_cast<index::Branch&>(node).children[lane], lower);
}

TEST(Exactness, ABoundSetTooLowIsCaught) {
  using index::Columns;
  std::vector<std::function<void(Columns&)>> faults{[](Columns& in) {
    for (float& bound : in.reputation) bound *= 0.9F;
  }};
  for (const auto column : {&Columns::gate, &Columns::availability, &Columns::reach_km2, &Columns::rating}) {
    faults.emplace_back([column](Columns& in) {
      for (index::BFloat16& bound : in.*column) bound = std::max<index::BFloat16>(bound, 16) - 16;
    });
  }
  for (const auto& fault : faults) {
    int caught = 0;
    // Ties in a tree are broken by address, so how soon a fault shows differs from run to run.
    for (std::uint64_t seed = 2; seed < 3000 && caught == 0; seed += 3) {
      World world(seed, 300);
      lower_bounds(*world.writer.index().trees.by_trade, fault);
      for (int round = 0; round < 24; ++round) {
        const SearchRequest request = world.random.request();
        caught += disagreement(run(world.view(), request).results,
                               rank_providers(world.providers, *world.config, request), request.limit)
                          .empty()
                      ? 0
                      : 1;
      }
    }
    EXPECT_GT(caught, 0) << "fault " << &fault - faults.data();
  }
}

TEST(Exactness, ASnapshotIgnoresLaterWrites) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    World world(seed, 300);
    world.churn(200);
    const search::View before = world.view();
    const Providers providers = world.providers;
    world.churn(1000);
    for (int round = 0; round < 10; ++round) {
      const SearchRequest request = world.random.request();
      ASSERT_EQ(disagreement(run(before, request).results, rank_providers(providers, *world.config, request),
                             request.limit),
                "");
    }
    for (const auto& [id, provider] : providers) ASSERT_EQ(before.index.find(id) != nullptr, provider.active);
  }
}

// Calls `check` with random requests, each with a view and what brute force makes of it.
void for_random_searches(const std::function<void(World&, SearchRequest)>& check) {
  for (std::uint64_t seed = 200; seed < 240 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    World world(seed, 250);
    world.churn(200);
    for (int round = 0; round < 8; ++round) check(world, world.random.request());
  }
}

TEST(Exactness, PagesJoinIntoTheWholeRanking) {
  for_random_searches([](World& world, SearchRequest request) {
    request.limit = request.limit % 20 + 1;
    std::vector<SearchResult> all;
    do {
      SearchResponse page = run(world.view(), request);
      ASSERT_TRUE(request.cursor.empty() || !page.results.empty());
      all.append_range(page.results);
      request.cursor = page.next_cursor;
    } while (!request.cursor.empty());
    ASSERT_EQ(disagreement(all, rank_providers(world.providers, *world.config, request), 1000), "");
  });
}

TEST(Exactness, WideningIsAPlainSearchAtTheFirstRadiusThatFillsThePage) {
  for_random_searches([](World& world, SearchRequest request) {
    request.widen = true;
    const SearchResponse widened = run(world.view(), request);
    while (*request.radius_km < 50 &&
           std::ssize(rank_providers(world.providers, *world.config, request)) < request.limit) {
      request.radius_km = std::min(50.0, 2 * *request.radius_km);
    }
    ASSERT_EQ(widened.radius_km, request.radius_km);
    ASSERT_EQ(
        disagreement(widened.results, rank_providers(world.providers, *world.config, request), request.limit),
        "");
  });
}

TEST(Exactness, FacetsCountEachProviderOnce) {
  for_random_searches([](World& world, SearchRequest request) {
    request.facets = true;
    const Facets facets = *run(world.view(), request).facets;
    const auto listings = rank_listings(world.providers, *world.config, request);
    const auto count = [&](const std::function<bool(const Provider&, const Listing&)>& is_in) {
      std::set<const Provider*> providers;
      for (const Ranked& r : listings) {
        if (is_in(*r.provider, *r.listing)) providers.insert(r.provider);
      }
      return providers.size();
    };
    ASSERT_EQ(facets.providers, count([](auto&, auto&) { return true; }));
    ASSERT_EQ(facets.unpriced, count([](auto&, auto& l) { return !l.price; }));
    std::size_t by_rating = facets.unrated;
    for (const auto& [name, providers] : facets.subcategories)
      ASSERT_EQ(providers, count([&](auto&, auto& l) { return l.subcategory == name; }));
    for (const auto& [name, providers] : facets.tags)
      ASSERT_EQ(providers, count([&](auto& p, auto&) { return std::ranges::contains(p.tags, name); }));
    for (const Band& band : facets.prices)
      ASSERT_EQ(band.providers,
                count([&](auto&, auto& l) { return l.price >= band.from && l.price < band.to; }));
    for (const Band& band : facets.ratings) {
      by_rating += band.providers;
      ASSERT_EQ(band.providers, count([&](auto& p, auto&) {
                  return mean_rating(p.stars) >= band.from &&
                         (mean_rating(p.stars) < band.to || band.to == 5);
                }));
    }
    ASSERT_EQ(by_rating, facets.providers);
  });
}

TEST(Exactness, DiagnosisGivesTheTrueRank) {
  for_random_searches([](World& world, const SearchRequest& request) {
    const search::View view = world.view();
    const auto expected = rank_providers(world.providers, *world.config, request);
    for (const auto& [id, provider] : world.providers) {
      if (!provider.active || world.random.below(10) > 0) continue;
      const Diagnosis diagnosis = search::diagnose(view, *view.index.find(id), request, kNow);
      const auto place = std::ranges::find(expected, &provider, &Ranked::provider);
      ASSERT_EQ(diagnosis.excluded_by.has_value(), place == expected.end());
      ASSERT_EQ(diagnosis.rank.value_or(expected.size() + 1), place - expected.begin() + 1UZ);
    }
  });
}

}  // namespace
}  // namespace cerca::test
