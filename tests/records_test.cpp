// What providers' and users' records make of events, and what searches make of those.
#include <fmt/ranges.h>

#include <map>
#include <random>
#include <ranges>
#include <thread>

#include "feedback/shared_map.h"
#include "logged.h"

namespace cerca::test {
namespace {

using std::chrono::days;
using Values = std::map<std::string, float>;

class Records : public Logged {
 protected:
  // So that the order in which events are taken does not depend on timing.
  Records() { open("db", false); }

  // Of each provider, by name.
  std::map<std::string, Values> further(const std::string& user = "") {
    update_records(engine);
    std::map<std::string, Values> all;
    for (const SearchResult& result :
         engine.search({.near = kUser, .limit = 30, .user_id = user, .explain = true, .log = false})
             .results) {
      Values& own = all[result.id];
      for (const auto& [name, value] : result.explanation->more_features) own[name] = value;
    }
    return all;
  }

  Ids hired_by(const std::string& user) {
    update_records(engine);
    return found({.near = kUser, .user_id = user, .log = false, .filter = "hired_before = true"});
  }

  // Each of that many users hires from a page of five, and p00 most often.
  void let_customers_hire(int users) {
    for (int user = 0; user < users; ++user) {
      advance(1s);
      const Event event{hire, fmt::format("p{:02}", user % 2 == 0 ? 0 : user % 5),
                        search_as(fmt::format("u{}", user), 5)};
      engine.record({&event, 1}, {});
    }
  }

  // It likes only that feature.
  void promote_liking(const std::string& feature, float above) {
    const Forest forest{.trees = {{{0, above, true, 1, 2}, {.value = 0}, {.value = 1}}}};
    promote_model(engine, store_model(engine, {.forest = forest, .inputs = {feature}}, "test"));
  }
};

// The rules of docs/features.md, for pages that are each acted on at once.
struct Twin {
  struct Counts {
    double chosen = 0;
    double expected = 0;
  };

  void add(const std::string& user, const Ids& page, std::size_t chosen, int label) {
    for (int step = 0; step < label; ++step) {
      bool is_counted = false;
      for (std::size_t place = 0; place < page.size(); ++place) {
        Counts& pair = pairs[{user, page[place], step}];
        if (pair.chosen > 0 || pair.expected > 0.999999) continue;
        Counts& position = positions[{place, step}];
        const double expected = std::min(position.chosen / (position.expected + 2), 1 - pair.expected);
        pair.expected += expected;
        providers[{page[place], step}].expected += expected;
        ++position.expected;
        is_counted = is_counted || place == chosen;
      }
      for (Counts* counts :
           {&pairs[{user, page[chosen], step}], &providers[{page[chosen], step}], &positions[{chosen, step}]})
        counts->chosen += is_counted ? 1 : 0;
    }
  }

  double lift(const std::string& provider, int step) {
    const auto of = [&](int at, double fewer_chosen, double fewer_expected) {
      const auto [chosen, expected] = providers[{provider, at}];
      return std::log((std::max(0.0, chosen - fewer_chosen) + 2) /
                      (std::max(0.0, expected - fewer_expected) + 2));
    };
    return std::clamp(of(2, 0, 0), of(step, 10, 0), of(step, 0, 10));
  }

  std::map<std::tuple<std::string, std::string, int>, Counts> pairs;
  std::map<std::pair<std::string, int>, Counts> providers;
  std::map<std::pair<std::size_t, int>, Counts> positions;
};

TEST_F(Records, LiftsAreWhatTheRulesGiveHoweverOftenAnEventIsSent) {
  std::mt19937 random(7);
  Twin twin;
  std::vector<Event> all;
  for (int turn = 0; turn < 600; ++turn) {
    advance(1ms);
    const std::string user = fmt::format("u{}", random() % 200);
    const SearchResponse page = engine.search(
        {.near = north_of(kUser, 0.1 * static_cast<double>(random() % 12)), .limit = 6, .user_id = user});
    const Ids ids = ids_of(page);
    const auto liked = static_cast<std::size_t>(std::ranges::find(ids, "p06") - ids.begin());
    const std::size_t chosen = liked < ids.size() && random() % 2 == 0 ? liked : random() % ids.size();
    const int label = ids[chosen] == "p06" ? 1 : static_cast<int>(1 + random() % 3);
    twin.add(user, ids, chosen, label);
    engine.record({&all.emplace_back(static_cast<Event::Type>(label), ids[chosen], page.search_id), 1}, {});
    if (turn % 150 == 0) update_records(engine);
  }
  const auto served = further();
  for (const auto& [provider, values] : served) {
    for (const auto [step, name] :
         std::views::enumerate(std::array{"click_lift", "contact_lift", "hire_lift"}))
      EXPECT_NEAR(values.at(name), twin.lift(provider, static_cast<int>(step)), 1e-3) << provider << name;
  }
  EXPECT_GT(served.at("p06").at("click_lift"), served.at("p06").at("hire_lift"));
  EXPECT_EQ(served.at("p29").at("hire_lift"), 0);

  engine.record(all);
  EXPECT_EQ(further(), served);
  open();
  EXPECT_EQ(further(), served);
  engine.backup(folder.store("copy"));
  open("copy");
  EXPECT_EQ(further(), served);
  record({hire, "p29", "", "after-the-backup"});
  EXPECT_EQ(hired_by("after-the-backup"), Ids{"p29"});
}

TEST(SharedMap, ItAgreesWithAPlainMapAndItsCopiesStandStill) {
  std::mt19937_64 random(3);
  std::vector<feedback::Key> keys(300);
  // Few shards, so that keys collide.
  std::ranges::generate(keys, [&] { return random() & ~0xfeULL; });
  keys[0] = 0;
  feedback::SharedMap<int> map;
  std::map<feedback::Key, int> plain;
  for (int round = 1; round <= 30; ++round) {
    auto [copy, plain_copy] = std::pair(map, plain);
    for (int turn = 0; turn < 200; ++turn) {
      const feedback::Key key = keys[random() % keys.size()];
      plain[key] = random() % 3 == 0 ? 0 : round;
      plain[key] == 0 ? map.erase(key) : map.set(key, round);
    }
    for (const feedback::Key key : keys)
      ASSERT_EQ(std::pair(map.at(key), copy.at(key)), std::pair(plain[key], plain_copy[key]));
  }
  for (const feedback::Key key : keys) map.erase(key);
  EXPECT_TRUE(map.is_empty());
}

TEST_F(Records, TheyFollowEventsByThemselves) {
  open();
  record({hire, "p01", search_as("ana")});
  const auto is_marked = [&] {
    return engine.search({.near = kUser, .user_id = "ana", .log = false}).results[1].hired_before;
  };
  for (int tries = 0; tries < 2000 && !is_marked(); ++tries) std::this_thread::sleep_for(10ms);
  EXPECT_TRUE(is_marked());
}

TEST_F(Records, TenFriendsWhoClickMoveNobodysLifts) {
  let_customers_hire(20);
  const auto before = further();
  for (int turn = 0; turn < 50; ++turn)
    record({contact, "p09", search_as(fmt::format("friend{}", turn % 10), 10)});
  EXPECT_EQ(further(), before);
}

TEST_F(Records, OnlyVouchedPagesThatWereReadAndRankedCount) {
  put({.id = "named", .name = "Zapata", .place = north_of(kUser, 5), .listings = {{"plomería"}}});
  for (const SearchRequest& request : {SearchRequest{.near = kUser, .user_id = "forged", .is_vouched = false},
                                       {.near = kUser, .text = "plom", .user_id = "typing", .prefix = true},
                                       {.near = kUser, .text = "zapata", .user_id = "naming"}}) {
    const SearchResponse page = engine.search(request);
    record({hire, page.results[0].id, page.search_id});
  }
  record({hire, "p20", search_as("deep", 30)});
  record({.type = hire, .provider_id = "p01", .user_id = "claimed", .is_vouched = false});
  EXPECT_EQ(further()["p00"], Values());
  for (const auto& [user, ids] : {std::pair{"forged", Ids()},
                                  {"claimed", {}},
                                  {"typing", {"p00"}},
                                  {"naming", {"named"}},
                                  {"deep", {"p20"}}})
    EXPECT_EQ(hired_by(user), ids) << user;

  configure(R"({"learning": {"trust": "anyone"}})");
  record({hire, "p01", engine.search({.near = kUser, .user_id = "forged", .is_vouched = false}).search_id});
  EXPECT_GT(further()["p01"]["hire_lift"], 0);
  EXPECT_EQ(hired_by("forged"), Ids());
}

TEST_F(Records, AHireThatNamesNoSearchCountsOnThePageWhereItWasClicked) {
  record({click, "p02", search_as("ana")});
  advance(days(3));
  record({hire, "p02", "", "ana"});
  EXPECT_GT(further()["p02"]["hire_lift"], 0);

  const std::string search_id = search_as("luis");
  record({hire, "p01", "", "luis"});
  EXPECT_EQ(further()["p01"]["hire_lift"], 0);
  record({click, "p01", search_id});
  EXPECT_GT(further()["p01"]["hire_lift"], 0);
}

TEST_F(Records, ExcludedUsersAndWithdrawnRatingsLiftNobody) {
  configure(R"({"learning": {"exclude_users": ["tester"]}})");
  record({hire, "p01", search_as("tester")});
  engine.write(Rating{"fake", "p02", 5, search_as("ana")});
  EXPECT_EQ(further()["p01"]["hire_lift"], 0);
  EXPECT_EQ(hired_by("tester"), Ids{"p01"});
  EXPECT_GT(further()["p02"]["hire_lift"], 0);
  engine.write(WithdrawRating{"fake"});
  EXPECT_EQ(further()["p02"], further()["p29"]);
}

TEST_F(Records, TheNextHolderOfAnIdGetsNeitherItsRecordNorItsCustomers) {
  engine.write(Rating{"r", "p02", 5, search_as("ana")});
  EXPECT_EQ(hired_by("ana"), Ids{"p02"});
  engine.write(Delete{"p02"});
  put(plumber("p02"));
  EXPECT_EQ(hired_by("ana"), Ids());
  EXPECT_EQ(further("ana")["p02"]["hire_lift"], 0);
  advance(1h);
  record({hire, "p02", "", "ana"});
  EXPECT_EQ(hired_by("ana"), Ids{"p02"});
  EXPECT_FALSE(further("ana")["p02"].contains("own_rating"));
}

TEST_F(Records, OldShowingsFadeAndOldHiresGoWithTheLog) {
  configure(R"({"log": {"retention_days": 120}})");
  let_customers_hire(20);
  const float fresh = further()["p00"]["hire_lift"];
  const auto let_pass = [&](int count) {
    for (; count > 0; --count) {
      advance(days(1));
      engine.write(Patch{{.id = "p29", .availability = 1}});
    }
  };
  let_pass(90);
  const float faded = further()["p00"]["hire_lift"];
  EXPECT_TRUE(0 < faded && faded < 0.9F * fresh) << faded << " " << fresh;
  EXPECT_EQ(hired_by("u0"), Ids{"p00"});
  record({hire, "p00", search_as("u2", 5)});
  EXPECT_GT(further()["p00"]["hire_lift"], faded);
  let_pass(31);
  EXPECT_EQ(hired_by("u0"), Ids());
}

TEST_F(Records, AnErasedUserTakesAlongAllThatTheyAdded) {
  let_customers_hire(10);
  const auto before = further();
  const std::string search_id = search_as("ana", 10);
  record({hire, "p07", search_id});
  engine.write(Rating{"r", "p07", 5, search_id});
  EXPECT_EQ(further("ana")["p07"]["own_rating"], 5);
  engine.erase_user("ana");
  record({hire, "p07", search_id, "ana"});
  for (const auto& [provider, values] : further("ana")) {
    ASSERT_EQ(values.size(), 3U);
    for (const auto& [name, value] : values) EXPECT_NEAR(value, before.at(provider).at(name), 1e-6);
  }
}

TEST_F(Records, ARatingIsAHireUntilItIsWithdrawn) {
  engine.write(Rating{"first", "p05", 2, "", "ana"});
  advance(1h);
  engine.write(Rating{"second", "p05", 5, "", "ana"});
  EXPECT_EQ(further("ana")["p05"]["own_rating"], 5);
  engine.write(Rating{"second", "p05", 4, "", "ana"});
  EXPECT_EQ(further("ana")["p05"]["own_rating"], 4);
  engine.write(WithdrawRating{"second"});
  EXPECT_EQ(further("ana")["p05"]["own_rating"], 2);
  engine.write(WithdrawRating{"first"});
  EXPECT_EQ(hired_by("ana"), Ids());
}

TEST_F(Records, ATasteInPriceIsWhatWasChosenAgainstItsPage) {
  record({click, "p02", search_as("ana")});
  const double taste = (std::log(58000.0) - std::log(60000.0 * 59000 * 58000) / 3) / (1 + 3);
  EXPECT_NEAR(further("ana")["p29"]["price_taste"], taste * std::log(31000.0 / 45500), 1e-6);
}

TEST_F(Records, HiredBeforeFiltersAsItsIdsWouldAndOnlyForItsOwnUser) {
  for (const char* id : {"p03", "p28", "gone"}) record({hire, id, "", "ana"});
  update_records(engine);
  const auto with = [&](const std::string& filter, const char* user = "ana") {
    const SearchResponse response =
        engine.search({.near = kUser, .limit = 30, .user_id = user, .filter = filter, .total = true});
    EXPECT_EQ(response.total, response.results.size());
    return ids_of(response);
  };
  for (const auto& [filter, same] : {std::pair{"hired_before = true", "id IN [p03, p28]"},
                                     {"hired_before != TRUE", "id NOT IN [p03, p28]"},
                                     {"NOT hired_before = false AND price < 50000", "id = p28"},
                                     {"hired_before = true OR price > 59500", "id IN [p00, p03, p28]"},
                                     {"hired_before IN [true, false]", ""},
                                     {"hired_before EXISTS", ""}})
    EXPECT_EQ(with(filter), with(same)) << filter;
  EXPECT_EQ(with("hired_before = true", "luis"), Ids());
  EXPECT_REFUSED(with("hired_before = maybe"), "true or false");
  EXPECT_REFUSED(with("hired_before > 0"), "no order");
  EXPECT_REFUSED(with("hired_before = true", ""), "token");
  const SearchResponse forged =
      engine.search({.near = kUser, .user_id = "ana", .explain = true, .is_vouched = false});
  EXPECT_TRUE(!forged.results[3].hired_before && forged.results[3].explanation->more_features.empty());
}

TEST_F(Records, AFavouriteJoinsTheWindowWheneverTheyQualify) {
  configure(
      R"({"learning": {"window": 4}, "affinities": [{"categories": ["gas", "plomería"], "value": 0.5}]})");
  put({.id = "gas", .place = kUser, .listings = {{"gas"}}});
  engine.write(Patch{{.id = "p27", .service_radius_km = 1}});
  for (const auto& [id, stars] : {std::pair{"p25", 4}, {"p26", 3}, {"p27", 5}, {"gas", 5}})
    engine.write(Rating{id, id, static_cast<double>(stars), "", "ana"});
  update_records(engine);
  SearchRequest request{.near = kUser, .category = "plomería", .limit = 40, .user_id = "ana"};
  Ids expected = found(request);
  ASSERT_GT(std::ranges::find(expected, "p25") - expected.begin(), 10);
  std::erase(expected, "p25");
  expected.insert(expected.begin(), "p25");
  promote_liking("hired_before", 0.5F);
  EXPECT_EQ(found(request), expected);
  EXPECT_EQ(engine.diagnose("p25", request).rank, 1U);
  Ids paged;
  for (request.limit = 3; paged.empty() || !request.cursor.empty();) {
    const SearchResponse page = engine.search(request);
    paged.append_range(ids_of(page));
    request.cursor = page.next_cursor;
  }
  EXPECT_EQ(paged, expected);
  EXPECT_EQ(found({.near = kUser, .category = "plomería", .limit = 1, .min_price = 40000, .user_id = "ana"}),
            Ids{"p00"});
}

TEST_F(Records, DeclaredFieldsAreFeaturesAndAPrivateOneHidesTheModelsScore) {
  configure(
      R"({"fields": {"pagos": {"type": "keyword", "learn": true}, "years": {"type": "number", "learn": true}, "ok": {"type": "boolean", "learn": true},
                           "since": {"type": "time", "learn": true}, "idle": {"type": "number"}}, "privacy": {"public_attributes": ["pagos"]}})");
  engine.write(Patch{
      {.id = "p09",
       .attributes =
           R"({"pagos": ["Débito, 5%"], "years": 7, "ok": false, "since": "2026-11-29T10:00:00", "idle": 1})"}});
  EXPECT_EQ(
      further()["p09"],
      (Values{
          {"fields.pagos=debito%2C 5%25", 1}, {"fields.years", 7}, {"fields.ok", 0}, {"fields.since", 2}}));
  for (const auto& [feature, is_public] :
       {std::pair{"fields.pagos=debito%2C 5%25", true}, {"fields.years", false}}) {
    promote_liking(feature, 0.5F);
    const SearchResult first =
        engine.search({.near = kUser, .explain = true, .public_only = true}).results[0];
    EXPECT_EQ(first.id, "p09");
    EXPECT_EQ(first.model_score.has_value(), is_public);
    EXPECT_EQ(first.explanation->more_features.size(), 1U);
  }
  configure(R"({"fields": {"years": {"learn": false}}})");
  EXPECT_EQ(found({.near = kUser, .limit = 1}), Ids{"p00"});
  EXPECT_REFUSED(configure(R"({"fields": {"a=b": {"type": "number", "learn": true}}})"), "rename");
}

TEST_F(Records, WordsGiveFeaturesToThoseThatTheyMatch) {
  put({.id = "named", .name = "Talleres Zapata", .place = kUser, .listings = {{"gas"}}});
  const auto features = engine.search({.near = kUser, .text = "talleres zapana xyzzy", .explain = true})
                            .results.at(0)
                            .explanation->more_features;
  EXPECT_EQ(Values(std::from_range, features | std::views::transform([](const NamedFeature& f) {
                                      return std::pair(f.name, f.value);
                                    })),
            (Values{{"match_by_name", 1}, {"match_share", 2.0F / 3}, {"match_typos", 1}}));
}

// The searches up to each moment are logged the same, whatever happens afterwards and in whatever order.
TEST_F(Records, LaterEventsChangeNoLoggedFeature) {
  const auto logged_features = [&] {
    std::vector<std::string> pages;
    SearchHistory(engine).for_each([&](const LabeledSearch& served) {
      std::string& page = pages.emplace_back(fmt::format("{}", served.impression.feature_values));
      for (std::size_t i = 0; i < served.labels.size(); ++i) {
        for (const auto& [name, value] : served.impression.more_features.of(i))
          page += fmt::format(" {}={}", name, value);
      }
    });
    return pages;
  };
  let_customers_hire(10);
  update_records(engine);
  std::vector<Event> later;
  later.reserve(10);
  for (int user = 0; user < 10; ++user)
    later.push_back({hire, "p04", search_as(fmt::format("u{}", user), 5)});
  const std::vector<std::string> before = logged_features();
  EXPECT_TRUE(!before.front().contains("lift") && before.back().contains("hired_before=1"));
  const float lift = further()["p04"]["hire_lift"];
  std::ranges::shuffle(later, std::mt19937(1));
  for (const Event& event : later) record(event);
  EXPECT_GT(further()["p04"]["hire_lift"], lift);
  EXPECT_EQ(logged_features(), before);
}

}  // namespace
}  // namespace cerca::test
