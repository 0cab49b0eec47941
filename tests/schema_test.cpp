// The API, files and Firestore share one decoder, so the same values give the same provider.
#include <fmt/format.h>

#include "api/requests.h"
#include "cerca/files.h"
#include "google/mapping.h"
#include "support.h"

namespace cerca::test {
namespace {

constexpr std::string_view kListing = R"("lat": 3.45, "lon": -76.53, "listings": [{"category": "gas"}])";

class Decoding : public Marketplace {
 protected:
  ProviderUpdate from_api(const std::string& fields) {
    return api::read_provider(
        json::Value::parse_json(fmt::format(R"({{"id": "api", {}, {}}})", kListing, fields)));
  }

  Provider from_file(const std::string& fields, const files::Choices& choices = {}) {
    report =
        files::import_file(engine, fmt::format(R"({{"id": "file", {}, {}}})", kListing, fields), {choices});
    return engine.provider("file").value();
  }

  Provider from_firestore(const std::string& fields, const std::vector<std::string>& rules = {}) {
    ProviderUpdate update = google::Mapping(rules).read(fmt::format("{{{}, {}}}", kListing, fields),
                                                        schema::ValueReader(config::defaults()->market));
    update.id = "firestore";
    return stored(update);
  }

  Provider stored(const ProviderUpdate& update) {
    engine.write(Put{update});
    return engine.provider(update.id).value();
  }

  Provider from_all(const std::string& fields) {
    Provider first = stored(from_api(fields));
    for (Provider other : {from_file(fields), from_firestore(fields)}) {
      other.id = first.id;
      EXPECT_EQ(other, first) << fields;
    }
    return first;
  }

  files::FileReport report;
};

TEST_F(Decoding, WordsForYesAndNoMeanTheSameEverywhere) {
  EXPECT_TRUE(from_all(R"("active": "activo")").active);
  const Provider away = from_all(R"("active": "Inactiva")");
  EXPECT_FALSE(away.active);
  EXPECT_EQ(from_file(R"("availability": "no disponible")").availability, 0);
  EXPECT_EQ(from_firestore(R"("availability": false)").availability, 0);
  EXPECT_REFUSED(from_api(R"("active": "quizás")"), "active is neither yes nor no");
  EXPECT_REFUSED(from_firestore(R"("active": "quizás")"), "active is neither yes nor no");
}

TEST_F(Decoding, ARatingWithNoCountIsOneRatingButNeverReplacesSeveral) {
  EXPECT_EQ(from_all(R"("rating": 4)").stars, (Stars{0, 0, 0, 1, 0}));
  EXPECT_EQ(from_all(R"("rating": 5, "rating_count": 30)").stars, (Stars{0, 0, 0, 0, 30}));
  EXPECT_REFUSED(stored(from_api(R"("rating": 4)")), "rating_count is required with rating");
  EXPECT_REFUSED(from_firestore(R"("rating": 4)"), "rating_count is required with rating");
  EXPECT_EQ(from_file(R"("rating": 4)").stars, (Stars{0, 0, 0, 0, 30}));
}

TEST_F(Decoding, WhatMayBeAMistakeWipesNoRatings) {
  const Stars three{0, 0, 0, 0, 3};
  EXPECT_EQ(from_file(R"("stars": {"5": 3})").stars, three);
  EXPECT_EQ(from_firestore(R"("stars": {"5": 3})").stars, three);
  EXPECT_REFUSED(from_api(R"("stars": {})"), "stars must");
  report = files::import_file(engine, "id,rating,rating_count\nfile,3,\n", {.replace = true});
  EXPECT_EQ(report.bad_rows.at(0).cause.code(), "count_is_blank");
  EXPECT_EQ(engine.provider("file")->stars, three);
}

TEST_F(Decoding, ATimeOfZeroOrLessIsNone) {
  for (const char* never : {R"("last_active": 0)", R"("last_active": -1)"})
    EXPECT_FALSE(from_firestore(never).last_active);
}

TEST_F(Decoding, ARatingWithACountOfZeroIsNone) {
  EXPECT_EQ(from_all(R"("rating": 5, "rating_count": 0)").stars, Stars());
  EXPECT_TRUE(report.notices.at(0).contains("a count of 0"));
}

TEST_F(Decoding, AnAttributeKeepsTheTypeThatItCameWith) {
  const std::string expected = R"({"phone":"0300","years":45.125})";
  const std::string flat = R"("años": 45.125, "tel": "0300")";
  EXPECT_EQ(stored(from_api(R"("attributes": )" + expected)).attributes, expected);
  EXPECT_EQ(from_file(flat, {{{"attributes.phone", "tel"}, {"attributes.years", "años"}}}).attributes,
            expected);
  EXPECT_EQ(from_firestore(flat, {"attributes.years=años", "attributes.phone=tel"}).attributes, expected);
}

TEST_F(Decoding, OnlyTheApiRefusesToReadByTheLocale) {
  const std::string written = R"("response_minutes": "1.500 min", "last_active": "30/11/2026 10:00")";
  for (const Provider& provider : {from_file(written), from_firestore(written)}) {
    EXPECT_EQ(provider.response_minutes, 1500);
    EXPECT_EQ(provider.last_active, kNow - 24h);
  }
  EXPECT_REFUSED(from_api(R"("response_minutes": "1.500")"), "must be a number, without quotes");
  EXPECT_REFUSED(from_api(R"("last_active": "2026-11-30T10:00")"), "with a zone");
}

TEST_F(Decoding, AListInsideATextLeavesTheRestOfItsDocumentWhole) {
  const Provider provider = from_firestore(R"("tags": "[\"a, b\", \"c\"]", "attributes": {"k": 1})");
  EXPECT_EQ(provider.tags, (Ids{"a, b", "c"}));
  EXPECT_EQ(provider.attributes, R"({"k":1})");
}

}  // namespace
}  // namespace cerca::test
