// The log, events and labels.
#include <fmt/ranges.h>

#include <sstream>
#include <thread>

#include "cerca/files.h"
#include "engine/core.h"
#include "geo/cells.h"
#include "logged.h"
#include "store/sqlite.h"

namespace cerca::test {
namespace {

using Log = Logged;

void wait_until(const std::function<bool()>& is_done) {
  for (int i = 0; i < 3000 && !is_done(); ++i) std::this_thread::sleep_for(10ms);
  ASSERT_TRUE(is_done());
}

TEST_F(Log, KeepsFeaturesAsServedWithNaNForWhatIsMissing) {
  engine.write(Patch{{.id = "p00",
                      .neighborhood = "San Pedro",
                      .stars = Stars{0, 0, 0, 0, 7},
                      .last_active = kNow - 48h,
                      .completion_rate = 0.9}});
  const SearchResponse response = engine.search(
      {.near = kUser, .limit = 30, .user_id = "ana", .neighborhood = "san pedro", .explain = true});
  engine.search({.near = kUser, .log = false});
  const Features& x = response.results[0].explanation->features;
  const double mean = (7 * 60000 + 29 * 45000) / 36.0;
  const Features expected{0,
                          0,
                          1,
                          4.55F,
                          7,
                          x[feature_position("beta_quantile")],
                          static_cast<float>(9.1 * 0.9 / 1100),
                          0.5,
                          NAN,
                          0.9F,
                          1,
                          static_cast<float>(60000 / mean),
                          10,
                          1,
                          1};
  EXPECT_EQ(fmt::format("{}", fmt::join(std::span(x).first(expected.size()), " ")),
            fmt::format("{}", fmt::join(expected, " ")));
  EXPECT_EQ(response.results[29].explanation->features[feature_position("ring")], 1);
  EXPECT_TRUE(std::isnan(response.results[1].explanation->features[feature_position("same_neighborhood")]));

  open();
  int searches = 0;
  SearchHistory(engine).for_each([&](const LabeledSearch& served) {
    ++searches;
    EXPECT_EQ(served.request.user_id, "ana");
    EXPECT_EQ(served.request.near, Place());
    EXPECT_EQ(served.impression.cell, geo::cell_at(kUser, 7));
    EXPECT_EQ(served.impression.shown[0].idle_hours, 48);
    EXPECT_EQ(fmt::format("{}", served.impression.features(0)), fmt::format("{}", x));
  });
  EXPECT_EQ(searches, 1);
}

TEST_F(Log, NeighbourhoodsComeFromTheirShapes) {
  const auto square = [](double south, double north) {
    return std::vector<Place>{{south, -76.6}, {south, -76.5}, {north, -76.5}, {north, -76.6}};
  };
  engine.set_neighborhoods(
      {{"Ring", {square(3.44, 3.47), {{3.453, -76.54}, {3.453, -76.53}, {3.454, -76.53}, {3.454, -76.54}}}},
       {"North", {square(3.47, 3.475)}}});
  const auto results = engine.search({.near = kUser, .limit = 30, .explain = true}).results;
  std::string same;
  for (const int i : {0, 2, 3, 22, 29})
    same += fmt::format("{} ", results[i].explanation->features[feature_position("same_neighborhood")]);
  EXPECT_EQ(same, "1 nan 1 0 nan ");
}

TEST_F(Log, EventsJoinInAnyOrderLateOrTwiceButOnlyForWhatWasShown) {
  const std::string id = search_as("ana");
  Engine other = Engine::open(folder.store(), options());
  const Event early[] = {{contact, "p01", id}, {click, "p01", id}, {click, "p01", id}, {hire, "p20", id}};
  other.record(early);
  flush_log(other);
  advance(7 * 24h);
  for (int i = 0; i < 2; ++i) engine.write(Rating{"r", "p02", 4, id});
  EXPECT_EQ(labels(), (std::vector<Labels>{{0, 2, 4}}));
  engine.write(Rating{"r", "p02", 3});
  EXPECT_EQ(labels(), (std::vector<Labels>{{0, 2, 3}}));
  engine.write(WithdrawRating{"r"});
  EXPECT_EQ(labels(), (std::vector<Labels>{{0, 2, 0}}));
  EXPECT_REFUSED(record({click, "p01", "made up"}), "search_id");
  EXPECT_REFUSED(record({click, "p01"}), "search_id is required");
}

TEST_F(Log, AnEventWithOnlyAUserJoinsTheirLatestSearchThatShowedTheProvider) {
  for (const auto& [user, limit] : {std::pair{"ana", 3}, {"ana", 3}, {"ana", 1}, {"luz", 3}}) {
    search_as(user, limit);
    advance(1h);
  }
  record({.type = hire, .provider_id = "p02", .user_id = "ana"});
  advance(14 * 24h);
  record({.type = hire, .provider_id = "p01", .user_id = "luz"});
  record({.type = click, .provider_id = "p00", .user_id = "ana", .at = kNow + 1min});
  EXPECT_EQ(labels(), (std::vector<Labels>{{1, 0, 0}, {0, 0, 3}, {0}, {0, 0, 0}}));
  EXPECT_EQ(SearchHistory(engine).unjoined().size(), 1U);
}

TEST_F(Log, TrainingLeavesOutTheUnseenRepeatsAndWhatIsExcluded) {
  const auto sizes = [&](const Exclusions& exclusions = {}) {
    std::vector<std::size_t> all;
    for (const ExampleGroup& group : collect_examples(engine, SearchHistory(engine), exclusions).groups)
      all.push_back(group.examples.size());
    return all;
  };
  using Sizes = std::vector<std::size_t>;
  // Logged out of order, as from two servers.
  for (const auto& [hour, user, provider, type] : {std::tuple{30h, "ana", "p00", click},
                                                   {0h, "ana", "p00", click},
                                                   {2h, "luz", "p14", click},
                                                   {1h, "ana", "p00", hire}}) {
    clock = kNow + hour;
    record({type, provider, search_as(user, 20)});
  }
  EXPECT_EQ(sizes(), (Sizes{10, 15, 10}));
  EXPECT_EQ(sizes({.providers = {"p03"}, .users = {"luz"}}), (Sizes{9, 9}));
  EXPECT_EQ(sizes({.dates = {"2026-12-01"}}), Sizes{10});
}

TEST_F(Log, TrainingCountsAnonymousClicksFromOneSpotOnceADay) {
  const auto click_from = [&](Place place) {
    record({click, "p00", engine.search({.near = place}).search_id});
  };
  for (int i = 0; i < 5; ++i) click_from(north_of(kUser, -0.01 - 0.001 * i));
  click_from(north_of(kUser, -0.35));
  advance(24h);
  click_from(kUser);
  EXPECT_EQ(collect_examples(engine, SearchHistory(engine), {}).groups.size(), 3U);
}

TEST_F(Log, AClockThatGoesBackLosesNothingAndStepsNoPriorsTwice) {
  advance(7 * 24h);
  engine.write(Patch{{.id = "p00", .last_active = clock.load()}});
  const SearchResponse before = engine.search({.near = kUser, .limit = 3});
  advance(-30 * 24h);
  record({hire, "p01", before.search_id});
  engine.write(Rating{"r", "p00", 5, search_as("ana")});
  engine.write(Patch{{.id = "p00", .name = "El Tubo"}});
  const SearchResult first = engine.search({.near = kUser, .explain = true, .log = false}).results[0];
  EXPECT_EQ(first.name, "El Tubo");
  EXPECT_EQ(first.explanation->signals.activity, 1);
  EXPECT_EQ(found({.near = kUser, .limit = 1, .cursor = before.next_cursor, .log = false}), Ids{"p03"});
  advance(30 * 24h);
  engine.write(Patch{{.id = "p00", .name = "Tubos"}});
  EXPECT_EQ(engine.priors().history.size(), 1U);
  EXPECT_EQ(labels(), (std::vector<Labels>{{0, 3, 0}, {4, 0, 0}}));
}

TEST_F(Log, AClockThatJumpsYearsAheadAndBackLosesNothingAndFreezesNoPriors) {
  const auto live_for = [&](std::chrono::hours time) {
    advance(time);
    engine.write(Patch{{.id = "p00", .name = "El Tubo"}});
    open();  // Retention is first applied at the start.
    search_as("ana", 1);
    flush_log(engine);
  };
  record({hire, "p01", search_as("ana")});
  live_for(10 * 24h);
  live_for(730 * 24h);
  live_for(3 * 24h);
  live_for(-733 * 24h);
  EXPECT_EQ(labels(), (std::vector<Labels>{{0, 3, 0}, {0}, {0}, {0}, {0}}));
  const std::size_t steps = engine.priors().history.size();
  live_for(7 * 24h);
  EXPECT_EQ(engine.priors().history.size(), steps + 1);
}

TEST_F(Log, ErasureAlsoTakesWhatAWrongClockDatedInTheFuture) {
  advance(24h);
  search_as("ana");
  advance(-24h);
  EXPECT_EQ(engine.erase_user("ana"), 1U);
  EXPECT_TRUE(labels().empty());
}

TEST_F(Log, AUserErasedByAClockThatWasYearsAheadCanComeBack) {
  advance(730 * 24h);
  engine.erase_user("ana");
  advance(-730 * 24h);
  engine.write(Patch{{.id = "p00", .name = "El Tubo"}});
  advance(1h);
  record({.type = hire, .provider_id = "p00", .search_id = search_as("ana", 1), .user_id = "ana"});
  EXPECT_EQ(labels(), (std::vector<Labels>{{3}}));
}

TEST_F(Log, ErasingAUserLeavesNoTraceInIt) {
  const std::string id = search_as("forget-me");
  record({click, "p00", id});
  record({.type = hire, .provider_id = "p29", .user_id = "forget-me"});
  engine.write(Rating{"r", "p00", 5, id, "forget-me"});
  record({click, "p01", search_as("stays")});
  EXPECT_EQ(engine.erase_user("forget-me"), 4U);
  EXPECT_EQ(labels(), (std::vector<Labels>{{0, 1, 0}}));
  EXPECT_EQ(rating_count(engine.provider("p00")->stars), 1);
  engine = Engine::open(":memory:");
  for (const auto& file : std::filesystem::directory_iterator(folder / ""))
    EXPECT_FALSE(files::read_file(file.path()).contains("forget-me")) << file;
}

TEST_F(Log, ABackupIsOneFileThatGoesOnLogging) {
  SQLITE_ONLY();
  record({click, "p01", search_as("ana")});
  engine.backup(folder / "copy");
  open("copy");
  EXPECT_EQ(labels(), (std::vector<Labels>{{0, 1, 0}}));
  EXPECT_FALSE(std::filesystem::exists(folder / "copy-log"));
  search_as("luz", 1);
  EXPECT_EQ(labels(), (std::vector<Labels>{{0, 1, 0}, {0}}));
}

TEST_F(Log, AnotherStoresLogIsSetAsideWhole) {
  SQLITE_ONLY();
  search_as("ana", 2);
  engine.backup(folder / "restored");
  engine = Engine::open(":memory:");
  for (const char* name : {"restored", "new"}) {
    std::filesystem::copy(folder / "db-log", folder / name + "-log");
    open(name);
    search_as("luz", 1);
    EXPECT_EQ(labels().size(), std::string(name) == "new" ? 1U : 2U);
  }
  const auto is_aside = [](const auto& file) { return file.path().string().contains("-old-log-"); };
  EXPECT_EQ(std::ranges::count_if(std::filesystem::directory_iterator(folder / ""), is_aside), 2);
}

TEST_F(Log, OldSearchesGoAndSoDoTheOldestAtTheCapWithAWarningFirst) {
  search_as("old");
  flush_log(engine);
  // A leap of the clock is believed once it has lasted a week.
  for (const auto leap : {394 * 24h, 7 * 24h}) {
    advance(leap);
    engine.write(Patch{{.id = "p00", .name = "El Tubo"}});
  }
  wait_until([&] { return labels().empty(); });

  configure(R"({"log": {"max_mb": 2}})");
  for (int i = 0; i < 2000; ++i) search_as("new", 30);
  wait_until([&] { return labels().size() < 800; });
  EXPECT_GT(labels().size(), 0U);
  const std::lock_guard lock(mutex);
  EXPECT_LT(troubles.find("over 80%"), troubles.find("has reached"));
}

TEST_F(Log, NeverTakesTheRoomThatProvidersNeed) {
  SQLITE_ONLY();
  configure(R"({"log": {"min_free_disk_mb": 1e9}})");
  search_as("ana");
  EXPECT_TRUE(labels().empty());
  EXPECT_EQ(log_status(engine).dropped_searches, 1U);
  EXPECT_REFUSED(record({.type = hire, .provider_id = "p00", .user_id = "ana"}), "nearly full");
  EXPECT_EQ(put(plumber("new")), Outcome::created);
}

TEST_F(Log, OnAShortDiskTheOldestSearchesMakeRoomAndLoggingGoesOn) {
  SQLITE_ONLY();
  for (int i = 0; i < 600; ++i) search_as("old", 30);
  flush_log(engine);
  configure(R"({"log": {"min_free_disk_mb": 1e9}})");
  open();
  const std::int64_t size = engine::Core::of(engine).backend().connect_log(false)->size_bytes();
  for (int i = 0; i < 900; ++i) {
    const std::string id = search_as("new", 30);
    if (i % 20 == 19) record({hire, "p00", id});
  }
  EXPECT_EQ(labels().back().at(0), kHire);
  EXPECT_EQ(log_status(engine).dropped_searches, 0U);
  EXPECT_LT(engine::Core::of(engine).backend().connect_log(false)->size_bytes(), size);
}

TEST_F(Log, WhatNobodyVouchedForTeachesNothingAndTakesNoUsersHire) {
  const std::string real = search_as("ana");
  advance(1h);
  const std::string forged =
      engine.search({.near = kUser, .limit = 3, .user_id = "ana", .is_vouched = false}).search_id;
  record({.type = hire, .provider_id = "p00", .user_id = "ana"});
  record({.type = click, .provider_id = "p01", .search_id = real, .is_vouched = false});
  record({.type = contact, .provider_id = "p02", .user_id = "ana", .is_vouched = false});
  record({.type = click, .provider_id = "p02", .search_id = forged, .is_vouched = false});
  EXPECT_EQ(labels(), (std::vector<Labels>{{0, 0, 1}, {3, 1, 0}}));
  EXPECT_EQ(count_training_data(engine).searches, 1U);
  EXPECT_TRUE(count_training_data(engine).verdict.contains("1 searches were left out"));

  configure(R"({"learning": {"trust": "anyone"}})");
  EXPECT_EQ(labels(), (std::vector<Labels>{{3, 0, 2}, {0, 1, 0}}));
  EXPECT_EQ(count_training_data(engine).searches, 2U);
}

TEST_F(Log, AnEventThatCountsByItsSearchIsKeptAsThatSearchIs) {
  for (const bool is_vouched : {true, false}) {
    const std::string id = engine.search({.near = kUser, .is_vouched = is_vouched}).search_id;
    record({.type = contact, .provider_id = "p00", .search_id = id, .is_vouched = false});
  }
  std::vector<store::Worth> kept;
  engine::Core::of(engine).backend().connect_log(false)->scan(
      store::LogKind::events, kNow, [&](const store::LogBatch& batch) { kept.push_back(batch.worth); });
  EXPECT_EQ(kept, (std::vector{store::Worth::unvouched, store::Worth::usual}));
}

TEST_F(Log, UsersErasedAtOnceAreAllGone) {
  for (int i = 0; i < 15 * 40; ++i) {
    search_as(std::to_string(i % 15));
    if (i % 15 == 14) flush_log(engine);
  }
  {
    std::vector<std::jthread> erasers;
    erasers.reserve(14);
    for (int user = 0; user < 14; ++user)
      erasers.emplace_back([this, user] { engine.erase_user(std::to_string(user)); });
  }
  EXPECT_EQ(labels().size(), 40U);
}

TEST_F(Log, NoReplicaOrRetryBringsBackAnErasedUserButTheyMayReturn) {
  const Rating rating{"r", "p00", 5, search_as("ana"), "ana"};
  engine.write(rating);
  flush_log(engine);
  // Another replica erases her, while this one still has her search in its queue.
  advance(1h);
  Engine::open(folder.store(), options()).erase_user("ana");
  search_as("ana");
  advance(1h);
  EXPECT_EQ(engine.write(rating), Outcome::unchanged);
  record({.type = hire, .provider_id = "p00", .search_id = rating.search_id, .user_id = "ana"});
  record({.type = hire, .provider_id = "p00", .user_id = "ana", .at = kNow});
  files::import_hires(engine, "user_id,provider_id,at\nana,p00,2026-11-01\n");
  EXPECT_TRUE(labels().empty());
  EXPECT_TRUE(SearchHistory(engine).unjoined().empty());

  search_as("ana");
  record({.type = contact, .provider_id = "p01", .user_id = "ana"});
  EXPECT_EQ(labels(), (std::vector<Labels>{{0, 2, 0}}));
}

TEST_F(Log, AFullQueueDropsAndCountsRatherThanWaits) {
  SQLITE_ONLY();
  search_as("ana");
  flush_log(engine);
  const std::string batch(256 << 10, 'x');
  std::size_t refused = 0;
  {
    // Another process holds the log's lock, so nothing drains.
    store::sqlite::Database blocker(folder / "db-log", "");
    blocker.execute("BEGIN IMMEDIATE");
    for (int i = 0; i < 560; ++i)
      refused +=
          engine::Core::of(engine).log().push(store::LogKind::searches, store::Worth::usual, kNow, batch, 1)
              ? 0
              : 1;
    EXPECT_EQ(put(plumber("new")), Outcome::created);
  }
  EXPECT_GT(refused, 0U);
  EXPECT_EQ(log_status(engine).dropped_searches, refused);
}

TEST_F(Log, ExportsAsCsvAndLetor) {
  record({contact, "p01", search_as("=cmd", 2)});
  const auto lines = [&](files::LogFormat format) {
    std::ostringstream out;
    files::export_log(engine, format, out);
    return out.str();
  };
  EXPECT_PRED_FORMAT2(testing::IsSubstring, ",'=cmd,", lines(files::LogFormat::csv));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, ",2,p01,2,", lines(files::LogFormat::csv));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "\n2 qid:1 1:0.1 2:0 3:nan 4:3.5 5:0 ",
                      lines(files::LogFormat::letor));
}

}  // namespace
}  // namespace cerca::test
