// Providers, ratings, imports, priors and the configuration.
#include "config/config.h"
#include "support.h"

namespace cerca::test {
namespace {

using Writes = Marketplace;

Provider versioned(std::int64_t version, std::string name) {
  Provider provider = plumber("p");
  provider.name = std::move(name);
  provider.version = version;
  return provider;
}

TEST_F(Writes, OlderVersionsChangeNothingEvenAfterADeleteAndARestart) {
  const TempFolder folder;
  engine = Engine::open(folder.store(), options());
  EXPECT_EQ(put(versioned(2, "two")), Outcome::created);
  EXPECT_EQ(put(versioned(1, "one")), Outcome::stale);
  EXPECT_EQ(engine.write(Patch{{.id = "p", .name = "same", .version = 2}}), Outcome::stale);
  EXPECT_EQ(engine.provider("p")->name, "two");
  EXPECT_EQ(put(plumber("p")), Outcome::updated);
  EXPECT_EQ(put(plumber("p")), Outcome::unchanged);
  EXPECT_EQ(engine.provider("p")->version, 2);
  EXPECT_EQ(engine.write(Delete{"p", 3}), Outcome::deleted);
  engine = Engine::open(folder.store(), options());
  EXPECT_EQ(put(versioned(2, "two")), Outcome::stale);
  EXPECT_EQ(found({kUser}), Ids{});
  EXPECT_EQ(put(versioned(4, "four")), Outcome::created);
}

TEST_F(Writes, ADeleteMayOvertakeTheCreate) {
  EXPECT_REFUSED(engine.write(Delete{"p"}), "there is no provider");
  EXPECT_EQ(engine.write(Delete{"p", 2}), Outcome::deleted);
  EXPECT_EQ(put(versioned(1, "one")), Outcome::stale);
}

TEST_F(Writes, PutResetsAllButRatingsAndPatchKeepsTheRest) {
  Provider provider = plumber("p");
  provider.stars = {0, 0, 0, 1, 2};
  provider.tags = {"verified"};
  put(provider);
  engine.write(Patch{{.id = "p", .availability = 0.5}});
  provider.availability = 0.5;
  EXPECT_EQ(engine.provider("p"), provider);
  engine.write(Put{{.id = "p", .place = kUser, .listings = {{{"aseo"}}}}});
  EXPECT_EQ(engine.provider("p"),
            (Provider{.id = "p", .place = kUser, .listings = {{"aseo"}}, .stars = provider.stars}));
  EXPECT_REFUSED(engine.write(Patch{{.id = "q"}}), "there is no provider \"q\"");
}

TEST_F(Writes, BadValuesAreRefusedByName) {
  configure(R"({"market": {"area": {"south": 3, "west": -77, "north": 4, "east": -76}}})");
  put(plumber("p"));
  const std::pair<ProviderUpdate, const char*> cases[] = {
      {{.id = " p"}, "id must not"},
      {{.id = "p", .name = std::string(1001, 'x')}, "limit is 1000"},
      {{.id = "p", .place = Place{0, 0}}, "both 0"},
      {{.id = "p", .place = Place{-76.5, 3.4}}, "look swapped"},
      {{.id = "p", .listings = std::vector<ListingUpdate>()}, "at least one listing"},
      {{.id = "p", .listings = {{{"aseo", "", -1}}}}, "price must be"},
      {{.id = "p", .stars = Stars{-1}}, "stars must be"},
      {{.id = "p", .last_active = kNow + 25h}, "more than a day ahead"},
      {{.id = "p", .availability = NAN}, "availability"},
      {{.id = "p", .service_radius_km = 0}, "leave it empty"},
      {{.id = "p", .attributes = "{\"a\":"}, "JSON object"}};
  for (const auto& [update, cause] : cases) EXPECT_REFUSED(engine.write(Patch{update}), cause);
  EXPECT_EQ(engine.provider("p"), plumber("p"));
}

TEST_F(Writes, ARatingCountsOnceAndCanBeCorrectedOrWithdrawn) {
  put(plumber("p"));
  put(plumber("q"));
  const auto stars = [&] { return engine.provider("p")->stars; };
  EXPECT_EQ(engine.write(Rating{"r", "p", 4.5}), Outcome::created);
  EXPECT_EQ(engine.write(Rating{"r", "p", 4.5}), Outcome::unchanged);
  EXPECT_EQ(stars(), (Stars{0, 0, 0, 0.5, 0.5}));
  EXPECT_REFUSED(engine.write(Rating{"r", "q", 4.5}), "another provider");
  EXPECT_EQ(engine.write(Rating{"r", "p", 2}), Outcome::updated);
  EXPECT_EQ(engine.write(Rating{"r", "p", 4.5}), Outcome::stale);
  EXPECT_EQ(stars(), (Stars{0, 1, 0, 0, 0}));
  EXPECT_EQ(engine.write(Rating{.id = "r", .provider_id = "p", .stars = 4.5, .insists = true}),
            Outcome::updated);
  EXPECT_EQ(engine.write(WithdrawRating{"r"}), Outcome::deleted);
  EXPECT_EQ(engine.write(WithdrawRating{"r"}), Outcome::unchanged);
  EXPECT_EQ(engine.write(Rating{"r", "p", 2}), Outcome::stale);
  EXPECT_EQ(stars(), Stars{});
}

TEST_F(Writes, WithdrawingKeepsTotalsSensibleAfterTheyWereReplaced) {
  put(plumber("p"));
  engine.write(Rating{"r", "p", 1});
  engine.write(Rating{"s", "p", 5});
  engine.write(Patch{{.id = "p", .stars = stars_from_mean(4, 5)}});
  engine.write(WithdrawRating{"r"});
  EXPECT_EQ(engine.provider("p")->stars, stars_from_mean(19.0 / 4, 4));
  // The id's next holder is another provider.
  engine.write(Delete{"p"});
  put(plumber("p"));
  engine.write(Rating{"t", "p", 5});
  engine.write(WithdrawRating{"s"});
  EXPECT_EQ(engine.provider("p")->stars, (Stars{0, 0, 0, 0, 1}));
}

TEST_F(Writes, AnOldFileCannotUndoLiveData) {
  Provider old = plumber("p");
  old.last_active = kNow - 9h;
  engine.import(source_of({old, plumber("gone")}));
  engine.write(Rating{"r", "p", 5});
  engine.write(Patch{{.id = "p", .last_active = kNow}});
  engine.write(Delete{"gone"});
  const auto live = all_providers(engine);
  const ImportSummary summary = engine.import(source_of({old, plumber("gone")}));
  EXPECT_EQ(
      std::tuple(summary.kept_ratings, summary.kept_last_active, summary.kept_deleted, summary.unchanged),
      std::tuple(1U, 1U, 1U, 1U));
  EXPECT_EQ(
      engine.import(source_of({old}), {.mode = ImportOptions::Mode::overwrite, .dry_run = true}).updated, 1U);
  EXPECT_EQ(all_providers(engine), live);
  engine.import(source_of({old, plumber("gone")}), {.mode = ImportOptions::Mode::overwrite});
  EXPECT_EQ(all_providers(engine), (std::vector{plumber("gone"), old}));
}

TEST_F(Writes, AnImportIsAllOrNothing) {
  EXPECT_REFUSED(engine.import(source_of({plumber("good"), plumber("bad", {0, 0})})), "both 0");
  EXPECT_TRUE(all_providers(engine).empty());
}

Provider rated(std::string id, double mean, double count, bool active = true) {
  return {.id = std::move(id),
          .place = kUser,
          .listings = {{"aseo"}},
          .stars = stars_from_mean(mean, count),
          .active = active};
}

TEST_F(Writes, OnlyTheFirstLoadWithEnoughRatingsSetsThePriors) {
  EXPECT_FALSE(engine.import(source_of({rated("a", 4, 10), rated("off", 1, 500, false)})).set_priors);
  EXPECT_TRUE(engine.import(source_of({rated("b", 4, 14), rated("c", 5, 76)})).set_priors);
  EXPECT_EQ(engine.priors().in_use, (Priors{4.76, 7}));
  EXPECT_FALSE(engine.import(source_of({rated("d", 1, 900)})).set_priors);
  configure(R"({"reputation": {"estimator": "bayes", "prior_weight": 5}})");
  EXPECT_EQ(engine.priors().in_use, (Priors{4.76, 5}));
  EXPECT_DOUBLE_EQ(engine.diagnose("a", {kUser}).result->explanation->signals.reputation,
                   (40 + 5 * 4.76) / 15 / 5);
}

TEST_F(Writes, PriorsStepOnceForEachMondayWhoeverWrites) {
  const TempFolder folder;
  engine = Engine::open(folder.store(), options());
  put(rated("a", 4.5, 40));
  const auto mean_after = [&](std::chrono::milliseconds time) {
    advance(time);
    engine = Engine::open(folder.store(), options());
    engine.write(Patch{{.id = "a", .last_active = clock.load()}});
    return engine.priors().in_use.mean;
  };
  EXPECT_EQ(mean_after(5 * 24h + 8h + 59min), 3.5);
  EXPECT_DOUBLE_EQ(mean_after(1min), 3.6);
  EXPECT_DOUBLE_EQ(mean_after(1h), 3.6);
  EXPECT_DOUBLE_EQ(mean_after(-30 * 24h), 3.6);
  EXPECT_DOUBLE_EQ(mean_after(44 * 24h), 4.5 - std::pow(0.9, 3));
  EXPECT_EQ(engine.priors().history.size(), 3U);
  EXPECT_EQ(engine.priors().in_use.weight, 15);
}

TEST_F(Writes, TheConfigurationMergesAndKeepsItsHistory) {
  const auto current = [&] { return config::patched(*config::defaults(), engine.config().json); };
  configure(R"({"radius_km": 3, "activity": {"half_life_hours": 24}})");
  configure(R"({"radius_km": null, "activity": {"curve": "STEP"} /* a comment */})");
  EXPECT_EQ(current()->radius_km, 5.6);
  EXPECT_EQ(current()->activity.half_life_hours, 24);
  EXPECT_EQ(engine.configure({"{}"}).version, 2);
  EXPECT_REFUSED(engine.configure({.json = "{}", .if_version = 1}), "now at version 2");
  EXPECT_EQ(engine.configure({engine.config(1).json, true}).version, 3);
  EXPECT_EQ(engine.search({kUser}).radius_km, 3);
  EXPECT_EQ(engine.config_history().at(2).json, R"({"radius_km":3,"activity":{"half_life_hours":24}})");
}

TEST_F(Writes, BadSettingsAreRefusedByPath) {
  const std::pair<std::string, const char*> cases[] = {
      {R"({"radius": 3})", "did you mean \"radius_km\""},
      {R"({"activity": {"half_life": null}})", "activity.half_life is not a setting"},
      {R"({"radius_km": "5,6"})", "radius_km must be a number"},
      {R"({"radius_km": 1, "radius_km": 2})", "appears twice"},
      {R"({"weights": {"rating": {"distance": 0.2}}})", "weights.rating must sum to 1, and they sum to 1.05"},
      {R"({"weights": {"rating": {"distance": -0.1, "reputation": 0.7}}})",
       "weights.rating.distance must be between 0 and 1"},
      {R"({"market": {"time_zone": "Cali"}})", "IANA"},
      {R"({"market": {"currency": "XYZ"}})", "ISO 4217"},
      {R"({"market": {"locale": "español"}})", "language tag"},
      {R"({"affinities": [{"categories": ["a", "b"], "value": 0.6}]})", "affinities[0].value"},
      {R"({"reputation": {"estimator": "mean"}})", "one of beta, bayes, wilson"},
      {"[1]", "must be an object"},
      {"{\n\"radius_km\": 5,6}", "line 2"},
      {std::string(100, '['), "nested"}};
  for (const auto& [patch, cause] : cases) EXPECT_REFUSED(configure(patch), cause);
  EXPECT_EQ(engine.config().version, 0);
}

}  // namespace
}  // namespace cerca::test
