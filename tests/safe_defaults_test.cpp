// Under default settings, nothing is wrong, lost or leaked.
#include <fmt/ranges.h>

#include <fstream>
#include <future>
#include <latch>

#include "cerca/files.h"
#include "cerca/keys.h"
#include "cerca/log.h"
#include "support.h"

namespace cerca::test {
namespace {

using SafeDefaults = Marketplace;

TEST_F(SafeDefaults, TheTradeSoughtComesFirstInEverySortAndOnEveryPage) {
  configure(files::read_file("presets/catalog.es.json"));
  put({.id = "plumber", .place = north_of(kUser, 4), .listings = {{"plomería", "destapes", 90000}}});
  for (const char* id : {"gas1", "gas2"})
    put({.id = id,
         .place = kUser,
         .listings = {{"gas", "", 1000}},
         .stars = {0, 0, 0, 0, 90},
         .last_active = kNow});
  for (const Sort sort : {Sort::relevance, Sort::rating, Sort::distance, Sort::nearest, Sort::cheapest}) {
    SearchRequest request{.near = kUser, .text = "plomero", .sort = sort, .limit = 1};
    const SearchResponse first = engine.search(request);
    EXPECT_EQ(ids_of(first), Ids{"plumber"});
    request.cursor = first.next_cursor;
    EXPECT_EQ(found(request), Ids{"gas1"});
  }
  EXPECT_TRUE(
      engine.diagnose("gas1", {.near = kUser, .text = "plomero", .limit = 1}).message.contains("come first"));
  configure(files::read_file("presets/specification.json"));
  EXPECT_EQ(found({.near = kUser, .text = "plomero", .limit = 1}), Ids{"gas1"});
}

TEST_F(SafeDefaults, CheapestComparesTheJobSoughtBeforeTheRestOfItsCategory) {
  put({.id = "drain", .place = kUser, .listings = {{"plomería", "destapes", 90000}}});
  put({.id = "tap", .place = kUser, .listings = {{"plomería", "grifería", 20000}}});
  EXPECT_EQ(found({.near = kUser, .category = "plomería", .subcategory = "destapes", .sort = Sort::cheapest}),
            (Ids{"drain", "tap"}));
  EXPECT_EQ(found({.near = kUser, .category = "plomería", .sort = Sort::cheapest}), (Ids{"tap", "drain"}));
}

TEST_F(SafeDefaults, APriceLabelShowsNoMoreDigitsThanItKnows) {
  const auto label_with = [&](double price) {
    put({.id = std::to_string(price), .place = kUser, .listings = {{"gas", "", price}}});
    return engine.price({"gas"}).label;
  };
  EXPECT_EQ(label_with(40198), "$40.198");
  EXPECT_EQ(label_with(54308), "$47.000");
  EXPECT_EQ(label_with(47000), "$40.000 – $54.000");
}

TEST_F(SafeDefaults, ActivityGoesByTheEarlierOfAtAndTheClock) {
  put({.id = "p", .place = kUser, .listings = {{"gas"}}, .last_active = kNow - 48h});
  const auto explained = [&](Time at) {
    return engine.search({.near = kUser, .at = at, .explain = true}).results.at(0).explanation.value();
  };
  EXPECT_NEAR(explained(kNow + 96h).signals.activity, 0.5, 1e-9);
  EXPECT_EQ(explained(kNow + 96h).features[feature_position("weekday")], 5);
  EXPECT_NEAR(explained(kNow - 48h).signals.activity, 1, 1e-9);
}

TEST_F(SafeDefaults, WherePlacesAreCoarseAScoreTellsOnlyTheQuarterHour) {
  for (const auto& [id, idle] : {std::pair{"a", 61min}, {"b", 74min}, {"c", 76min}})
    put({.id = id, .place = kUser, .listings = {{"gas"}}, .last_active = kNow - idle});
  create_key(engine, Role::search, "");
  const std::vector<SearchResult> results = engine.search({kUser}).results;
  EXPECT_EQ(results.at(0).score, results.at(1).score);
  EXPECT_GT(results.at(1).score, results.at(2).score);
}

TEST_F(SafeDefaults, AnUntrustedCallerLearnsOnlyOfPublicTags) {
  put({.id = "p", .place = kUser, .listings = {{"gas"}}, .tags = {"Verificado", "moroso"}});
  configure(R"({"privacy": {"public_tags": ["verificado"]}})");
  const auto counted = engine.search({.near = kUser, .facets = true, .public_only = true}).facets->tags;
  ASSERT_EQ(counted.size(), 1U);
  EXPECT_EQ(counted[0].name, "Verificado");
  EXPECT_EQ(found({.near = kUser, .tags = {"VERIFICADO"}, .public_only = true}), Ids{"p"});
  for (const char* tag : {"moroso", "one that nobody has"})
    EXPECT_REFUSED(found({.near = kUser, .tags = {tag}, .public_only = true}), "privacy.public_tags");
  EXPECT_EQ(found({.near = kUser, .tags = {"moroso"}}), Ids{"p"});
}

TEST_F(SafeDefaults, AttributesAreKeptOnOneLineOrRefused) {
  const auto import = [&](const std::string& cell) {
    return files::import_file(
        engine, "id,lat,lon,category,attributes\nq,3.45,-76.53,gas,{}\np,3.45,-76.53,gas,\"" + cell + "\"\n");
  };
  EXPECT_EQ(import(R"({""n"": 123456789012345678901234567890})").bad_rows.at(0).cause.field(), "attributes");
  EXPECT_FALSE(import("{\"\"a\"\":\n\"\"b\\nc\"\"}").refusal);
  EXPECT_EQ(engine.provider("p")->attributes, R"({"a":"b\nc"})");
}

TEST_F(SafeDefaults, AnImportLeavesTheListingsThatItDoesNotName) {
  put({.id = "p", .place = kUser, .listings = {{"aseo", "", 1}, {"gas", "fugas", 2}, {"pintura", "", 3}}});
  files::import_file(engine, "id,category,price\np,gas,5\np,vidrios,7\n");
  EXPECT_EQ(
      engine.provider("p")->listings,
      (std::vector<Listing>{{"aseo", "", 1}, {"gas", "fugas", 5}, {"pintura", "", 3}, {"vidrios", "", 7}}));
}

TEST_F(SafeDefaults, TheStoreGrowsOnlyByWhatAChangeOfSettingsChanges) {
  SQLITE_ONLY();
  const TempFolder folder;
  const std::string users = fmt::format("{}", Ids(1500, std::string(200, 'x')));
  configure(R"({"learning": {"exclude_users": )" + users + "}}");
  std::vector<std::string> versions{engine.config(0).json, engine.config().json};
  for (int radius = 1; radius <= 20; ++radius) {
    configure(fmt::format(R"({{"radius_km": {}, "candidates": {{"rings": {}}}}})", radius,
                          radius % 3 == 0 ? "2" : "null"));
    versions.push_back(engine.config().json);
  }
  for (std::size_t version = 0; version < versions.size(); ++version)
    ASSERT_EQ(engine.config(version).json, versions[version]) << version;
  EXPECT_EQ(engine.config_history().at(0).json, R"({"radius_km":20})");
  engine.backup(folder / "copy");
  EXPECT_LT(std::filesystem::file_size(folder / "copy"), 2 * users.size());
}

TEST_F(SafeDefaults, ABackupClearsWhatAKilledOneLeft) {
  const TempFolder folder;
  for (const char* name :
       {"monday.db.cerca-partial-AbCdEfGh", "monday.db.cerca-partial-AbCdEfGh-wal", "film.partial"})
    std::ofstream(folder / name) << "x";
  engine.backup(folder / "tuesday.db");
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder / "")), 2);
}

TEST_F(SafeDefaults, AWriteFromAnImportsSourceIsRefusedAndNothingHangs) {
  const auto writing_source = [&] {
    put(plumber("inner"));
    return std::nullopt;
  };
  EXPECT_REFUSED(engine.import(writing_source), "from an import's source");
  EXPECT_EQ(put(plumber("inner")), Outcome::created);
}

TEST_F(SafeDefaults, ACallbackMayDropTheLastEngine) {
  std::promise<void> closed;
  std::latch is_the_last(1);
  {
    // The options go last of all.
    const std::shared_ptr<void> witness(&closed, [](std::promise<void>* done) { done->set_value(); });
    Engine own = Engine::open(":memory:", {.on_trouble = [witness](const Error&) {}});
    own.write(Put{as_update(plumber("p"))}, [&, last = std::optional(own)](const auto&) mutable {
      is_the_last.wait();
      last.reset();
    });
  }
  const std::future<void> ended = closed.get_future();
  is_the_last.count_down();
  EXPECT_EQ(ended.wait_for(60s), std::future_status::ready);
}

}  // namespace
}  // namespace cerca::test
