// Finding providers by their names and other texts.
#include <fmt/format.h>

#include <ranges>
#include <thread>

#include "cerca/dataset.h"
#include "cerca/log.h"
#include "cerca/report.h"
#include "words_support.h"

namespace cerca::test {
namespace {

using Words = WithCatalog;

// Such as "name: Plomería La [Cei]ba".
std::string marked(const SearchResult& result) {
  std::string all;
  for (auto [field, text, spans] : result.highlights) {
    for (const auto [begin, end] : spans | std::views::reverse) text.insert(end, "]").insert(begin, "[");
    all += fmt::format("{}{}: {}", all.empty() ? "" : "; ", field, text);
  }
  return all;
}

TEST_F(Words, ThatMatchNothingGiveNothingAndSaySo) {
  put(named("Necesito Urgente"));
  for (const char* text : {"pizza hawaiana", "necesito urgente", "???"}) {
    const SearchResponse response = ask(text);
    EXPECT_TRUE(response.results.empty());
    EXPECT_EQ(response.notice->code, Notice::Code::words_not_understood);
  }
}

TEST_F(Words, FindANameByAnyPartOfIt) {
  const std::string ceiba = "Plomería La Ceiba";
  const std::string marta = "Marta Lucía Quintero";
  put(named("Otro", "plomería"));
  put(named("Marta Gómez", "aseo"));
  for (const auto& [name, category] : {std::pair{ceiba, "plomería"},
                                       {marta, "electricidad"},
                                       {"O'Neil Pinturas", "pintura"},
                                       {"J&M Acabados", "drywall"}})
    put(named(name, category, 2));
  for (const char* text : {"ceiba", "la ceiba", "laceiba", "CEIBAS", "ceibq", "cei ba"})
    EXPECT_EQ(found_by(text), Ids{ceiba}) << text;
  EXPECT_EQ(found_by("plomeria la seiba"), (Ids{ceiba, "Otro"}));
  EXPECT_EQ(found_by("la cei", true), Ids{ceiba});
  EXPECT_EQ(found_by("la cei"), Ids{});
  EXPECT_EQ(found_by("marta quin", true).at(0), marta);
  EXPECT_EQ(found_by("Quintero Marta").at(0), marta);
  EXPECT_EQ(found_by("marta electricista"), Ids{marta});
  for (const char* text : {"oneil", "o neil", "O’Neil"})
    EXPECT_EQ(found_by(text), Ids{"O'Neil Pinturas"}) << text;
  for (const char* text : {"j&m", "j y m", "jm"}) EXPECT_EQ(found_by(text), Ids{"J&M Acabados"}) << text;
  EXPECT_EQ(ask("ceiba").understood->name, ceiba);
  engine.write(Patch{{.id = ceiba, .name = "El Samán"}});
  EXPECT_EQ(found_by("ceiba"), Ids{});
  EXPECT_EQ(found_by("saman"), Ids{ceiba});
}

TEST_F(Words, TakeTyposByTheirLengthAndNoneInDigits) {
  for (const char* name : {"Kirk", "Brunx", "Wolfgangus", "AB1234", "Ана Иванова"}) put(named(name));
  EXPECT_EQ(found_by("kirx"), Ids{});
  EXPECT_EQ(found_by("brnux"), Ids{"Brunx"});
  EXPECT_EQ(found_by("bxnux"), Ids{});
  EXPECT_EQ(found_by("wxlfgxngus"), Ids{"Wolfgangus"});
  EXPECT_EQ(found_by("ab1235"), Ids{});
  EXPECT_EQ(found_by("ИВАНОВЪ"), Ids{"Ана Иванова"});
  EXPECT_EQ(found_by("ива", true), Ids{"Ана Иванова"});
}

TEST_F(Words, ATypedTildePrefersOne) {
  put(named("Pena"));
  put(named("Peña", "plomería", 1));
  EXPECT_EQ(found_by("peña"), (Ids{"Peña", "Pena"}));
  EXPECT_EQ(found_by("pena"), (Ids{"Pena", "Peña"}));
  EXPECT_EQ(found_by("pen", true), (Ids{"Pena", "Peña"}));
}

TEST_F(Words, NoNameOrDescriptionCapturesASearchThatTheCatalogExplains) {
  const Ids searches{"cerrajero 24 horas",
                     "cerrajero",
                     "serrajero",
                     "cerajerro",
                     "necesito un cerrajero urgente y barato",
                     "perdí las llaves",
                     "cerrajero o plomero",
                     "cerrajero en Granada",
                     "cerrajero el sábado hasta 80 mil"};
  engine.set_neighborhoods({square("Granada", kUser)});
  put(named("a", "cerrajería"));
  put(named("b", "cerrajería", 1));
  put(named("c", "plomería", 1));
  for (const std::string& text : searches) {
    for (const char* category : {"cerrajería", "aseo"}) {
      Provider greedy = named("greedy", category, 3);
      put(greedy);
      const Ids before = found_by(text);
      ASSERT_FALSE(before.empty());
      greedy.name = greedy.description = greedy.listings[0].title = text;
      put(greedy);
      EXPECT_EQ(found_by(text), before) << text;
    }
  }
}

TEST_F(Words, LiftAtMostThreeWhoAreOfTheTradeAndNotGated) {
  put(named("near"));
  put(named("Panadería Cali", "panadería"));
  EXPECT_EQ(found_by("plomero en cali"), Ids{"near"});
  Provider gated = named("Samán 0");
  gated.stars = {50, 0, 0, 0, 0};
  put(gated);
  for (int km = 1; km <= 4; ++km) put(named(fmt::format("Samán {}", km), "plomería", km));
  EXPECT_EQ(found_by("plomero saman"), (Ids{"Samán 1", "Samán 2", "Samán 3", "near", "Samán 4", "Samán 0"}));
  configure(R"({"words": {"ignored": ["Samán"]}})");
  EXPECT_EQ(found_by("plomero saman").at(0), "near");
}

TEST_F(Words, FindTextsAndShowTheListingThatWasTyped) {
  configure(
      R"({"fields": {"bio": {"type": "text"}, "notes": {"type": "text"}}, "privacy": {"public_attributes": ["bio"]}})");
  Provider provider = named("Ana");
  provider.description = "Años de termofusión.";
  provider.attributes = R"({"bio": "Egresada del SENA", "notes": "morosa"})";
  provider.listings = {{.category = "plomería", .price = 1},
                       {.category = "plomería", .subcategory = "x", .price = 2, .title = "Geberit nuevo"}};
  put(provider);
  put(named("Luis"));
  const auto first = [&](const char* text, bool prefix = false) { return ask(text, prefix).results.at(0); };
  EXPECT_EQ(found_by("termofusión"), Ids{"Ana"});
  EXPECT_EQ(first("termofusion").match, Match::text);
  EXPECT_EQ(marked(first("ana termofus", true)), "name: [Ana]; description: Años de [termofus]ión.");
  EXPECT_EQ(marked(first("años termo", true)), "description: [Años] de [termo]fusión.");
  EXPECT_EQ(marked(first("egresados")), "attributes.bio: [Egresada] del SENA");
  EXPECT_EQ(marked(first("geberit")), "title: [Geberit] nuevo");
  EXPECT_EQ(marked(first("ana geberit")), "name: [Ana]; title: [Geberit] nuevo");
  EXPECT_EQ(found_by("morosa"), Ids{"Ana"});
  const SearchResponse hidden = engine.search({.near = kUser, .text = "morosa", .public_only = true});
  EXPECT_EQ(hidden.notice->code, Notice::Code::words_not_understood);
}

TEST_F(Words, FilterWithinACategoryUnlessTheyLeaveNobody) {
  put(named("Ana"));
  put(named("Luis", "plomería", 1));
  EXPECT_EQ(found({.near = kUser, .category = "plomería", .text = "luis"}), Ids{"Luis"});
  const SearchResponse response = engine.search({.near = kUser, .category = "plomería", .text = "el Samán"});
  EXPECT_EQ(ids_of(response), (Ids{"Ana", "Luis"}));
  EXPECT_EQ(response.notice->message, "nobody here matches \"Samán\", so those words were left out");
}

TEST_F(Words, SeekANameBeyondTheRadiusButNotBeyondItsOwnReach) {
  Provider far = named("Ana Muñoz", "plomería", 9);
  put(far);
  Provider squatter = named("Otro");
  squatter.description = "Ana Muñoz";
  put(squatter);
  EXPECT_EQ(found_by("ana muñoz"), (Ids{"Ana Muñoz", "Otro"}));
  EXPECT_EQ(ask("ana muñoz").radius_km, 50);
  engine.write(Delete{"Otro"});
  far.service_radius_km = 5;
  put(far);
  EXPECT_EQ(ask("ana muñoz").notice->code, Notice::Code::nobody_within_radius);
}

TEST_F(Words, WhySaysWhichMatched) {
  put(named("Plomería La Ceiba"));
  put(named("Ceiba Roja"));
  const Diagnosis diagnosis =
      engine.diagnose("Plomería La Ceiba", {.near = kUser, .text = "el plomero seibq roja hoy"});
  Ids words;
  for (const auto& [word, role, field, matched, typos] : diagnosis.words)
    words.push_back(fmt::format("{} {} {} {} {}", word, std::to_underlying(role), field, matched, typos));
  EXPECT_EQ(words, (Ids{"el 3   0", "plomero 1 name Plomería 0", "seibq 0   0", "roja 0   0", "hoy 2   0"}));
  const Diagnosis missed = engine.diagnose("Ceiba Roja", {.near = kUser, .text = "ceibq azul"});
  EXPECT_EQ(missed.message, "its name, description, titles and text fields lack \"azul\"");
  EXPECT_EQ(missed.words.at(0).typos, 1);
  EXPECT_EQ(engine.diagnose("Plomería La Ceiba", {.near = kUser, .text = "plomería"}).words.at(0).field,
            "name");
}

TEST_F(Words, ListProvidersTheInactiveToo) {
  Provider inactive = named("Marta Ruiz", "aseo");
  inactive.active = false;
  for (const Provider& provider : {inactive, named("Marta Gil"), named("Luis")}) put(provider);
  const auto listed = [&](const char* text) {
    return engine.list_providers({.text = text}).providers | std::views::transform(&Provider::id) |
           std::ranges::to<Ids>();
  };
  EXPECT_EQ(listed("mart"), (Ids{"Marta Gil", "Marta Ruiz"}));
  EXPECT_EQ(listed("ruis marta"), Ids{"Marta Ruiz"});
  EXPECT_EQ(listed("plomeros"), (Ids{"Luis", "Marta Gil"}));
  EXPECT_EQ(listed("marta plomera"), Ids{"Marta Gil"});
  EXPECT_EQ(listed("¿?"), Ids{});
}

class Suggestions : public WithCatalog {
 protected:
  Ids texts(const char* prefix, double radius_km = 5) {
    return engine.suggest({kUser, prefix, radius_km}) | std::views::transform(&Suggestion::text) |
           std::ranges::to<Ids>();
  }
  void keep_a_log() {
    OpenOptions with_log = options();
    with_log.log = true;
    engine = Engine::open(":memory:", with_log);
  }
};

TEST_F(Suggestions, AreOnlyOfWhatIsServedNearby) {
  put(plumber("p"));
  put({.id = "far", .place = north_of(kUser, 20), .listings = {{"lavandería", "planchado"}}});
  EXPECT_EQ(texts("PLO"), Ids{"plomería"});
  EXPECT_EQ(texts("planc"), Ids{});
  EXPECT_EQ(texts("planc", 30).at(0), "planchado");
  EXPECT_EQ(texts("bano tap"), Ids{"baño tapado"});
}

TEST_F(Suggestions, HaveProvidersByAllTheWordsOfTheirNames) {
  for (const char* name : {"Plomería El Tubo", "Plomería Sur", "Ya Voy"}) put(named(name));
  EXPECT_EQ(marked(engine.suggest_providers({kUser, "plomeria el tu"}).at(0)),
            "name: [Plomería] [El] [Tu]bo");
  EXPECT_EQ(engine.suggest_providers({kUser, "plom"}).size(), 2U);
  EXPECT_EQ(engine.suggest_providers({kUser, "ya voy "}).size(), 1U);
  EXPECT_TRUE(engine.suggest_providers({kUser, ""}).empty());
}

TEST_F(Suggestions, ForAnEmptyBoxAreWhatMostUsersSoughtNearby) {
  keep_a_log();
  for (const char* category : {"aseo", "gas", "pintura", "techos"}) put(named(category, category));
  put(named("far", "gas", 100));
  for (int i = 0; i < 5; ++i) {
    const std::string user = std::to_string(i);
    engine.search({.near = kUser, .category = "pintura", .user_id = "eager"});
    engine.search({.near = kUser, .category = "gas", .user_id = user, .is_vouched = false});
    engine.search({.near = kUser, .text = "gas", .user_id = user, .prefix = true});
    engine.search({.near = north_of(kUser, 100), .category = "gas", .user_id = user});
    engine.search({.near = kUser, .category = "my secret", .user_id = user});
    if (i < 2) engine.search({.near = kUser, .text = "TECHOS para Marta", .user_id = user});
  }
  const Ids expected{"techos", "pintura", "gas", "aseo"};
  // The log is read in the background.
  for (int tries = 0; tries < 1000 && texts("") != expected; ++tries) std::this_thread::sleep_for(10ms);
  EXPECT_EQ(texts(""), expected);
}

TEST_F(Suggestions, KeystrokesTeachNothingAndPagesThatWordsOrderedAreMarked) {
  keep_a_log();
  for (const char* name : {"Ana", "Luis"}) put(named(name));
  for (const auto& [text, prefix] :
       {std::pair{"plomería", false}, {"plom", true}, {"ana", false}, {"plomería barata", false}})
    engine.record(std::array{
        Event{.type = Event::Type::contact, .provider_id = "Ana", .search_id = ask(text, prefix).search_id}});
  std::vector<bool> by_words;
  SearchHistory(engine).for_each([&](const LabeledSearch& served) {
    if (served.was_read()) by_words.push_back(served.impression.is_ordered_by_words);
  });
  EXPECT_EQ(by_words, (std::vector{false, true, true}));
  // The three have one vote between them.
  EXPECT_EQ(collect_examples(engine, SearchHistory(engine)).groups.size(), 1U);
  EXPECT_EQ(make_report(engine, {}).total.searches.reached[0], 3U);
}

}  // namespace
}  // namespace cerca::test
