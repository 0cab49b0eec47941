// Words that say when, where or for how much.
#include <fmt/format.h>

#include <ranges>

#include "text/fold.h"
#include "text/time.h"
#include "words_support.h"

namespace cerca::test {
namespace {

class Intents : public WithCatalog {
 protected:
  Intents() { configure(R"({"words": {"languages": ["es", "en", "pt"]}})"); }

  // Times are the market's, as day and hour. It is Tuesday the 1st, at 10:00.
  std::string intents_in(std::string_view text) {
    const auto local = [](Time time) { return text::format_time(time - 5h).substr(8, 8); };
    Ids all;
    for (const SearchResponse response = ask(text); const Intent& intent : response.understood->intents) {
      std::string& line = all.emplace_back(kIntentNames[std::to_underlying(intent.kind)]);
      if (const auto* span = std::get_if<TimeSpan>(&intent.value))
        line += " " + local(span->from) + " " + local(span->to);
      if (const auto* price = std::get_if<double>(&intent.value)) line += fmt::format(" {}", *price);
      if (const auto* place = std::get_if<NamedPlace>(&intent.value)) line += " " + place->name;
    }
    return text::joined(all);
  }

  void put_plumber(const char* id, double km, std::string hours, double price, Stars stars = {}) {
    put({.id = id,
         .place = north_of(kUser, km),
         .listings = {{"plomería", "", price}},
         .stars = stars,
         .hours = std::move(hours)});
  }
  static std::vector<bool> applied(const SearchResponse& response) {
    return {std::from_range, response.understood->intents | std::views::transform(&Intent::applied)};
  }
};

TEST_F(Intents, AreReadAsPeopleWriteThem) {
  const std::pair<const char*, const char*> cases[] = {
      {"plomero URGENTE", "now"},
      {"cerrajero 24/7", "now"},
      {"el mejor pintor, barato y para ya", "best, cheap, now"},
      {"la nevera ya no enfría", ""},
      {"dejé el grifo abierto anoche", ""},
      {"aseo hasta 80 mil", "max_price 80000"},
      {"aseo máximo $80.000", "max_price 80000"},
      {"aseo por menos de 80k", "max_price 80000"},
      {"aseo hasta ciento veinte mil pesos", "max_price 120000"},
      {"pintor hasta 1,5 millones", "max_price 1500000"},
      {"cleaner under $49.50", "max_price 49.5"},
      {"faxina até R$ 1.200,00", "max_price 1200"},
      {"trasteo hasta 3 pisos", ""},
      {"niñera el sábado", "when 05T00:00 06T00:00"},
      {"niñera el martes", "when 01T10:00 02T00:00"},
      {"niñera el martes a las 8", "when 08T08:00 08T09:00"},
      {"niñera fin de semana", "when 05T00:00 07T00:00"},
      {"aseo mañana en la mañana", "when 02T06:00 02T12:00"},
      {"aseo pasado mañana", "when 03T00:00 04T00:00"},
      {"esta tarde un plomero", "when 01T12:00 01T18:00"},
      {"plomero a las 3", "when 01T15:00 01T16:00"},
      {"plomero a las 8", "when 02T08:00 02T09:00"},
      {"plomero hoy a las ocho y media de la noche", "when 01T20:30 01T21:30"},
      {"el viernes en la tarde necesito aseo a las 7", "when 04T19:00 04T20:00"},
      {"plumber tomorrow 3:15pm", "when 02T15:15 02T16:15"},
      {"encanador amanhã às 14h", "when 02T14:00 02T15:00"},
      {"plomero, no es urgente", ""},
      {"plumber, not urgent", ""},
      {"pintor hasta un millón doscientos mil", "max_price 1200000"},
      {"pintor hasta 1 millón 200 mil pesos", "max_price 1200000"},
      {"pintor hasta 2 millones y medio", "max_price 2500000"},
      {"pintor hasta millón y medio", "max_price 1500000"},
      {"pintor hasta 80 mil dos paredes", "max_price 80000"},
      {"plomero hasta 5 pm", "when 01T17:00 01T18:00"},
      {"plomero esta noche a las 12", "when 02T00:00 02T01:00"},
      {"plomero a las 2 de la noche", "when 02T02:00 02T03:00"},
      {"plomero a las 12 pm", "when 01T12:00 01T13:00"},
      {"plomero hoy a las 8", "when 01T20:00 01T21:00"},
      {"plomero a las 3:75", ""},
      {"niñera el sábado 12 de diciembre", "when 12T00:00 13T00:00"},
      {"niñera el sábado 19 a las 3", "when 19T15:00 19T16:00"},
      {"niñera el sábado 3 pm", "when 05T15:00 05T16:00"},
      {"plumber on December 9th", "when 09T00:00 10T00:00"},
      {"niñera el 30 de febrero", ""},
      {"gotea desde el lunes", ""},
      {"poner chapas a las 3 puertas", ""},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(intents_in(text), expected) << text;
  EXPECT_EQ(ask("aseo hasta $80.000 el Sábado").understood->intents.at(0).words, "hasta $80.000");
}

TEST_F(Intents, BecomeTheFieldsThatSayTheSame) {
  put_plumber("weekdays", 0, "Mo-Fr 08:00-17:00; Sa 08:00-08:30", 90'000);
  put_plumber("nights", 1, "Fr 23:30-24:00; Sa 00:00-00:40,00:40-01:00", 70'000);
  put_plumber("praised", 2, "off", 80'000, {0, 0, 0, 0, 90});
  put_plumber("gated", 0, "off", 10'000, {50, 0, 0, 0, 0});
  EXPECT_EQ(found_by("plomero urgente"), Ids{"weekdays"});
  EXPECT_EQ(found_by("plomero el sábado"), Ids{"nights"});
  EXPECT_EQ(engine.search({.near = kUser, .text = "plomero el sábado", .total = true}).total, 1U);
  EXPECT_EQ(found_by("plomero hasta 70 mil"), (Ids{"nights", "gated"}));
  EXPECT_EQ(found_by("plomero barato"), (Ids{"nights", "praised", "weekdays", "gated"}));
  EXPECT_EQ(found_by("el mejor plomero"),
            found({.near = kUser, .category = "plomería", .sort = Sort::rating}));
  EXPECT_NE(found_by("el mejor plomero"), found_by("plomero"));
}

TEST_F(Intents, ThatWouldEmptyThePageOrAreOverruledAreOnlyReported) {
  put_plumber("a", 0, "off", 90'000);
  put_plumber("b", 1, "off", 70'000);
  const SearchResponse closed = ask("plomero urgente hasta 80 mil");
  EXPECT_EQ(ids_of(closed), Ids{"b"});
  EXPECT_EQ(applied(closed), (std::vector{false, true}));
  const SearchResponse sent = engine.search(
      {.near = kUser, .text = "plomero barato hasta 80 mil", .sort = Sort::nearest, .max_price = 1e6});
  EXPECT_EQ(ids_of(sent), (Ids{"a", "b"}));
  EXPECT_EQ(applied(sent), (std::vector{false, false}));
  const SearchResponse undone =
      engine.search({.near = kUser, .text = "plomero hasta 80 mil", .ignore = {"max_price"}});
  EXPECT_EQ(ids_of(undone), (Ids{"a", "b"}));
  EXPECT_EQ(applied(undone), std::vector{false});
  EXPECT_REFUSED(engine.search({.near = kUser, .ignore = {"price"}}), "max_price");
}

TEST_F(Intents, AreNotAppliedWhenTheyArePartOfANameThatWasTypedWhole) {
  put_plumber("cheap", 0, "", 1);
  for (const char* name : {"Plomería Económica Zapata", "Plomería Wilson 24 Horas"}) {
    put({.id = name, .name = name, .place = kUser, .listings = {{"plomería", "", 9}}, .hours = "off"});
    EXPECT_EQ(found_by(name).at(0), name);
    EXPECT_EQ(applied(ask(name)), std::vector{false});
  }
  EXPECT_EQ(applied(ask("plomería económica")), std::vector{true});
  EXPECT_EQ(applied(ask("plomería económica wilson")), std::vector{true});
}

TEST_F(Intents, LaterPagesKeepToWhatTheFirstApplied) {
  put_plumber("a", 0, "off", 1);
  put_plumber("b", 1, "off", 1);
  SearchRequest request{.near = kUser, .text = "plomero urgente", .limit = 1};
  request.cursor = engine.search(request).next_cursor;
  put_plumber("open", 5, "", 1);
  request.limit = 5;
  EXPECT_EQ(found(request), (Ids{"b", "open"}));
}

TEST_F(Intents, APlaceMovesTheCentreAndBeatsTheCatalog) {
  const Place there = north_of(kUser, 12);
  engine.set_neighborhoods({square("Urbanización Ciudad Jardín", there), square("El Ingenio II", there),
                            square("La Flora", north_of(kUser, 300)),
                            square("La Flora", north_of(kUser, 1))});
  Provider painter = named("there", "pintura", 12);
  painter.service_radius_km = 1;
  for (const Provider& provider : {painter, named("here", "pintura"), named("gardener", "jardinería", 12)})
    put(provider);
  EXPECT_EQ(found_by("pintor en Ciudad Jardín"), Ids{"there"});
  EXPECT_NEAR(ask("pintor por ciudad jardin").results.at(0).distance_km, 0, 1e-6);
  EXPECT_EQ(found_by("técnico en Ciudad Jardín"), Ids{});
  EXPECT_EQ(found({.near = kUser, .text = "pintor en Ciudad Jardín", .ignore = {"place"}}), Ids{"here"});
  EXPECT_EQ(intents_in("pintor cerca del barrio el ingenio"), "place El Ingenio II");
  EXPECT_NEAR(ask("pintor en la flora").results.at(0).distance_km, 1, 1e-6);
  for (const char* text : {"pintor ciudad jardín", "pintor en ciudad jardines", "pintor en ciudad jardim"})
    EXPECT_EQ(intents_in(text), "");
}

}  // namespace
}  // namespace cerca::test
