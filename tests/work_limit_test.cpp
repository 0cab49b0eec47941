// What a server relies on to keep long work off its network threads.
#include "threads/work_limit.h"
#include "text/fold.h"

#include <fmt/format.h>

#include "logged.h"

namespace cerca::test {
namespace {

bool fits(const std::function<void()>& work) {
  try {
    const threads::WorkLimit limit(4000);
    work();
    return true;
  } catch (const threads::OverWorkLimit&) {
    return false;
  }
}

class Work : public Logged {
 protected:
  Work() {
    std::vector<Provider> providers;
    for (int i = 0; i < 20'000; ++i) {
      providers.push_back(plumber(fmt::format("q{}", i), north_of(kUser, 0.0002 * i)));
      providers.back().name = "Don Chepe";
      providers.back().listings[0].price = 10'000 + 100 * (i % 900);
      if (i % 2 == 1) providers.back().listings[0].subcategory = fmt::format("oficio número {}", i);
    }
    engine.import(source_of(providers));
  }

  bool search_fits(const SearchRequest& request) {
    return fits([&] { engine.search(request); });
  }
};

TEST_F(Work, AnOrdinarySearchFitsAndALongOneStopsBeforeItIsLogged) {
  EXPECT_FALSE(search_fits({.near = kUser, .text = "destapes"})) << "the lexicon is not built yet";
  EXPECT_FALSE(search_fits({.near = kUser, .limit = 1000}));
  EXPECT_FALSE(search_fits({.near = kUser, .facets = true}));
  EXPECT_FALSE(fits([&] { engine.price({.category = "plomería", .subcategory = "destapes"}); }));
  EXPECT_TRUE(labels().empty());

  engine.search({.near = kUser, .text = "destapes"});
  engine.price({.category = "plomería", .subcategory = "destapes"});
  EXPECT_TRUE(search_fits({.near = kUser, .text = "destapes"}));
  EXPECT_TRUE(search_fits({.near = kUser, .category = "plomería"}));
  EXPECT_TRUE(fits([&] { engine.price({.category = "plomería", .subcategory = "destapes"}); }));
  EXPECT_FALSE(search_fits({.near = kUser, .text = "oficio"}));
  EXPECT_FALSE(search_fits({.near = kUser, .text = "don chepe", .total = true}));
  EXPECT_FALSE(fits([&] { engine.suggest({.near = north_of(kUser, 100), .prefix = "o"}); }));
}

TEST_F(Work, AProvidersTextsAreReadOnceHoweverManyListingsItHas) {
  Provider wordy = plumber("wordy");
  wordy.listings.clear();
  for (int i = 0; i < 1000; ++i)
    wordy.listings.push_back({.category = "plomería",
                              .id = std::to_string(i),
                              .title = text::joined(std::vector<std::string>(50, "zq"))});
  put(wordy);
  engine.search({.near = kUser, .text = "zq"});
  const threads::WorkLimit limit(1'000'000);  // Reading them for each listing would pass it.
  EXPECT_EQ(engine.search({.near = kUser, .text = "zq"}).results.size(), 1U);
}

TEST_F(Work, ANarrowPriceRangeAndAnUnknownSubcategoryReadFewListings) {
  const threads::WorkLimit limit(20'000);  // Judging each listing once would pass it.
  const SearchResponse priced = engine.search(
      {.near = kUser, .radius_km = 0.001, .widen = true, .min_price = 45'001, .max_price = 45'002});
  EXPECT_EQ(priced.radius_km, 50);
  EXPECT_EQ(priced.notice->code, Notice::Code::filtered_out);
  const SearchResponse unknown =
      engine.search({.near = kUser, .category = "plomería", .subcategory = "ofisio numero 12345"});
  EXPECT_EQ(unknown.notice->closest.at(0), "oficio número 12345");
}

}  // namespace
}  // namespace cerca::test
