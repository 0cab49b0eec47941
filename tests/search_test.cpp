// Places, lists, pages and prices, through the public interface.
#include <fmt/format.h>

#include <set>

#include "support.h"

namespace cerca::test {
namespace {

using Search = Marketplace;

std::vector<Provider> identical_providers(int count) {
  std::vector<Provider> providers;
  for (int i = count - 1; i >= 0; --i) {
    providers.push_back(plumber(fmt::format("p{:04}", i)));
    providers.back().last_active = kNow - 1h;
  }
  return providers;
}

TEST_F(Search, FindsProvidersWhereGridsAndMapsHaveSeams) {
  const std::tuple<Place, Place, double> cases[] = {{{3.4556, -76.5257}, {3.4891, -76.5138}, 3.952},
                                                    {kUser, kUser, 0},
                                                    {{0, 179.99}, {0, -179.99}, 2.224},
                                                    {{89.99, 0}, {89.99, 180}, 2.224},
                                                    {{64.700471, 10.531069}, {64.700907, 10.540998}, 0.474}};
  for (const auto& [user, place, km] : cases) {
    put(plumber("p", place));
    EXPECT_NEAR(engine.search({user}).results.at(0).distance_km, km, 1e-3);
  }
}

TEST_F(Search, TheAntipodeIsHalfTheWorldAway) {
  put(plumber("far", {-kUser.lat, kUser.lon + 180}));
  EXPECT_EQ(found({kUser}), Ids{});
  const SearchResult result = engine.search({.near = kUser, .radius_km = kMaxRadiusKm}).results.at(0);
  EXPECT_NEAR(result.distance_km, 20015.087, 1e-3);
  EXPECT_GT(result.score, 0);
}

TEST_F(Search, AProviderAppearsOnceWithItsBestListing) {
  Provider provider{.id = "p", .place = kUser};
  for (const double km : {20, 2, 1})
    provider.listings.push_back({"plomería", "destapes", 1000, north_of(kUser, km)});
  put(provider);
  const SearchResponse response = engine.search({.near = kUser, .facets = true});
  ASSERT_EQ(response.results.size(), 1U);
  EXPECT_NEAR(response.results[0].distance_km, 1, 1e-9);
  EXPECT_EQ(response.facets->subcategories.at(0).providers, 1U);
}

TEST_F(Search, AProvidersOwnRadiusHoldsEvenWhenWidening) {
  for (const auto& [id, km, reach] : {std::tuple{"A", 3, 2}, {"B", 4, 10}}) {
    Provider provider = plumber(id, north_of(kUser, km));
    provider.service_radius_km = reach;
    put(provider);
  }
  EXPECT_EQ(found({kUser}), Ids{"B"});
  EXPECT_EQ(found({.near = kUser, .widen = true}), Ids{"B"});
  EXPECT_EQ(engine.diagnose("A", {kUser}).message, "it is 3.00 km away, and travels only 2 km");
}

TEST_F(Search, EqualScoresGoByIdAsBytes) {
  engine.import(source_of(identical_providers(5000)));
  put([] {
    Provider accented = identical_providers(1)[0];
    accented.id = "á";
    return accented;
  }());
  EXPECT_EQ(found({.near = kUser, .limit = 3}), (Ids{"p0000", "p0001", "p0002"}));
}

TEST_F(Search, NamesMatchWhateverTheirCaseAndAccents) {
  put(plumber("p"));
  for (const char* name : {"plomeria", "PLOMERÍA", "plomeri\u0301a", " Plomería "}) {
    EXPECT_EQ(found({kUser, name, "DESTAPES"}), Ids{"p"});
    EXPECT_EQ(found({.near = kUser, .text = name}), Ids{"p"});
  }
}

TEST_F(Search, AnEmptyPageSaysWhy) {
  EXPECT_EQ(engine.search({kUser}).notice->code, Notice::Code::no_providers);
  put(plumber("p", north_of(kUser, 9)));
  put({.id = "gone", .place = kUser, .listings = {{"plomeros"}}});
  engine.write(Delete{"gone"});
  EXPECT_EQ(engine.search({kUser, "plomeros"}).notice->closest, Ids{"plomería"});
  EXPECT_EQ(engine.search({kUser, "plomería"}).notice->message,
            "nobody serves this place from within 5.6 km; the nearest match is 9.0 km away");
  EXPECT_EQ(engine.search({.near = kUser, .radius_km = 10, .tags = {"x"}}).notice->code,
            Notice::Code::filtered_out);
  const SearchResponse others =
      engine.search({.near = kUser, .category = "plomería", .subcategory = "destape", .radius_km = 10});
  EXPECT_EQ(ids_of(others), Ids{"p"});
  EXPECT_EQ(others.notice->closest, Ids{"destapes"});
}

TEST_F(Search, RequestsPastALimitAreRefusedByName) {
  EXPECT_REFUSED(engine.search({{91, 0}}), "lat must be between");
  EXPECT_REFUSED(engine.search({{0, NAN}}), "lon must be between");
  EXPECT_REFUSED(engine.search({.near = kUser, .radius_km = 0}), "radius_km");
  EXPECT_REFUSED(engine.search({.near = kUser, .limit = 1001}), "limit must be between 1 and 1000");
  EXPECT_REFUSED(engine.search({.near = kUser, .min_price = 5, .max_price = 4}), "max_price");
  EXPECT_REFUSED(engine.search({.near = kUser, .text = "\xff"}), "q is not UTF-8");
}

TEST_F(Search, PagesShowEachProviderOnceWhileTheClockWritesAndWeightsMove) {
  engine.import(source_of(identical_providers(100)));
  SearchRequest request{.near = kUser, .limit = 7};
  Ids shown;
  std::set<double> scores;
  do {
    const SearchResponse page = engine.search(request);
    shown.append_range(ids_of(page));
    for (const SearchResult& result : page.results) scores.insert(result.score);
    request.cursor = page.next_cursor;
    advance(1h);
    engine.write(Patch{{.id = shown.back(), .last_active = kNow - 500h}});
    configure(R"({"weights": {"relevance": {"distance": 0.1, "reputation": 0.45}}})");
  } while (!request.cursor.empty());
  EXPECT_EQ(shown.size(), 100U);
  EXPECT_EQ(std::set(shown.begin(), shown.end()).size(), 100U);
  EXPECT_EQ(scores.size(), 1U);
}

TEST_F(Search, PagingReachesItsStatedDepthAndCursorsServeOneQuery) {
  engine.import(source_of(identical_providers(700)));
  SearchRequest request{.near = kUser, .limit = 50};
  const std::string first = engine.search(request).next_cursor;
  std::size_t shown = 0;
  for (bool more = true; more; shown += 50)
    more = !(request.cursor = engine.search(request).next_cursor).empty();
  EXPECT_EQ(shown, 550U);

  EXPECT_EQ(found({.near = kUser, .limit = 1, .cursor = first}), Ids{"p0050"});
  EXPECT_REFUSED(engine.search({.near = kUser, .category = "plomería", .cursor = first}),
                 "cursor is not from this search");
  for (const std::string& forged :
       {first.substr(1), first.substr(0, 20), "B" + first, std::string("!"), std::string("A")}) {
    EXPECT_REFUSED(engine.search({.near = kUser, .cursor = forged}), "cursor");
  }
}

TEST_F(Search, DiagnosisNamesTheRuleOrTheWeakestSignal) {
  using enum Diagnosis::Rule;
  engine.import(source_of(identical_providers(3)));
  put(plumber("idle"));
  put({.id = "off", .place = kUser, .listings = {{"plomería"}}, .active = false});
  const Diagnosis idle = engine.diagnose("idle", {.near = kUser, .limit = 2});
  EXPECT_EQ(idle.message, "it ranks 4; what most keeps it off the first page is activity");
  EXPECT_NEAR(idle.gap.activity, idle.last_on_page->score - idle.result->score, 1e-12);
  EXPECT_EQ(engine.diagnose("off", {kUser}).excluded_by, inactive);
  EXPECT_EQ(engine.diagnose("idle", {kUser, "aseo"}).excluded_by, trade);
  EXPECT_EQ(engine.diagnose("idle", {north_of(kUser, 6)}).excluded_by, radius);
  EXPECT_EQ(engine.diagnose("idle", {.near = kUser, .min_rating = 1}).excluded_by, min_rating);
  EXPECT_EQ(engine.diagnose("idle", {.near = kUser, .max_price = 1}).excluded_by, price);
  EXPECT_EQ(engine.diagnose("idle", {.near = kUser, .tags = {"x"}}).excluded_by, tags);
  EXPECT_REFUSED(engine.diagnose("nobody", {kUser}), "there is no provider");
}

class Price : public Marketplace {
 protected:
  ReferencePrice with(std::initializer_list<double> prices) {
    for (const double price : prices)
      put({.id = std::to_string(++count_), .place = kUser, .listings = {{"plomería", "destapes", price}}});
    return engine.price({"plomeria", "Destapes"});
  }

 private:
  int count_ = 0;
};

TEST_F(Price, GrowsFromFewToSingleAndLeavesOutAMistypedOne) {
  EXPECT_EQ(with({0}).label, "Sin precios");
  const ReferencePrice few = with({50000});
  EXPECT_EQ(few.kind, ReferencePrice::Kind::few);
  EXPECT_EQ(few.label, "$50.000");
  EXPECT_EQ(with({45000, 55000}).label, "$45.000 – $55.000");
  const ReferencePrice many = with({49000, 51000, 50000, 48000, 52000, 50000, 50000, 50'000'000});
  EXPECT_EQ(many.kind, ReferencePrice::Kind::single);
  EXPECT_EQ(many.count, 10U);
  EXPECT_EQ(many.excluded, 1U);
  EXPECT_EQ(many.mean, 50000);
}

TEST_F(Price, SplitsIntoEconomyAndPremiumInTheMarketsMoney) {
  EXPECT_EQ(with({29000, 30000, 31000, 110000, 120000, 125000}).label,
            "Económico: $30.000 / Premium: $120.000");
  configure(R"({"market": {"locale": "en-US", "currency": "USD"}})");
  EXPECT_EQ(with({}).label, "Economy: $30,000 / Premium: $120,000");
}

TEST_F(Price, FollowsEachWriteThatAffectsIt) {
  put({.id = "two",
       .place = north_of(kUser, 9),
       .listings = {{"plomería", "destapes", 300}, {"plomería", "destapes", 200}},
       .service_radius_km = 1});
  EXPECT_EQ(with({100}).mean, 150);
  EXPECT_EQ(engine.price({"plomería", "destapes", kUser}).mean, 100);
  EXPECT_EQ(engine.price({"plomería", "destapes", kUser, 10}).mean, 150);
  for (const char* id : {"a", "b", "c"}) engine.write(Rating{id, "two", 5});
  EXPECT_EQ(with({}).mean, 175);
  engine.write(Patch{{.id = "two", .active = false}});
  EXPECT_EQ(with({}).mean, 100);
  put({.id = "bare", .place = kUser, .listings = {{"plomería"}}});
  EXPECT_REFUSED(engine.price({"plomería"}), "subcategory is required");
  EXPECT_REFUSED(engine.price({"plomería", "fugas"}), "closest names are \"destapes\"");
}

}  // namespace
}  // namespace cerca::test
