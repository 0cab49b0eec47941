// Which trade some words are taken for.
#include <fmt/format.h>

#include <iostream>
#include <regex>

#include "cerca/files.h"
#include "config/config.h"
#include "text/fold.h"
#include "words_support.h"

namespace cerca::test {
namespace {

using Trades = WithCatalog;

TEST_F(Trades, AreFoundWhateverTheSpelling) {
  EXPECT_EQ(trade_of("plomero urgente"), "plomería/");
  EXPECT_EQ(trade_of("se me tapó el baño"), "plomería/destapes");
  EXPECT_EQ(trade_of("elektricista"), "electricidad/");
  EXPECT_EQ(trade_of("ELECTRISITAS!!"), "electricidad/");
  EXPECT_EQ(trade_of("¿quién me arregla las lavadoras?"), "electrodomésticos/lavadoras");
  EXPECT_EQ(trade_of("cerajero"), "cerrajería/");
  EXPECT_EQ(trade_of("se me perdieron las llaves"), trade_of("perdí las llaves"));
  EXPECT_EQ(trade_of("siempre pierdo las llaves"), trade_of("perdí las llaves"));
  EXPECT_EQ(category_of("alguien que haga de todo"), "todero");
  EXPECT_EQ(category_of("instalar una cerca eléctrica"), "seguridad electrónica");
}

TEST_F(Trades, ATypedTildeTellsWordsApartAndAPlainLetterFindsBoth) {
  for (const char* text : {"uñas", "un\u0303as", "unas", "quién arregla las unas", "unas acrílicas"})
    EXPECT_EQ(category_of(text), "belleza") << text;
  EXPECT_EQ(category_of("quiero unas empanadas"), "-");
  EXPECT_EQ(trade_of("se tapo el bano"), "plomería/destapes");
}

TEST_F(Trades, AnUnfinishedWordTriesThemFirst) {
  put(named("a"));
  put(named("Plombo Arte", "pintura"));
  EXPECT_EQ(trade_of("plom", true), "plomería/");
  EXPECT_EQ(trade_of("baño ta", true), "plomería/destapes");
  EXPECT_EQ(trade_of("plom"), "-");
  EXPECT_EQ(trade_of("plom ", true), "-");
  EXPECT_EQ(trade_of("mart", true), "-");
}

TEST_F(Trades, ACommonNameIsNoSlipForOne) {
  for (const char* name : {"carlos", "pinto", "herrera", "marta"}) EXPECT_EQ(trade_of(name), "-");
}

TEST_F(Trades, EachSynonymOfEachCatalogFindsItsOwn) {
  for (const auto& [preset, languages] :
       {std::pair{"es", R"(["es"])"}, {"es", R"(["es", "en", "pt"])"}, {"en", R"(["en"])"}}) {
    configure(fmt::format(R"({{"catalog": null, "words": {{"languages": {}}}}})", languages));
    EXPECT_EQ(engine.configure({files::read_file(fmt::format("presets/catalog.{}.json", preset))}).notice,
              "");
    for (const config::ConfigPtr config = config::parse(engine.config().json);
         const config::CatalogEntry& entry : config->catalog) {
      std::vector<std::string> synonyms = entry.synonyms;
      for (const auto& [language, more] : entry.translations) {
        if (std::ranges::contains(config->words.languages, language)) synonyms.append_range(more);
      }
      for (const std::string& synonym : synonyms)
        EXPECT_EQ(trade_of(synonym), entry.category + "/" + entry.subcategory) << synonym;
    }
  }
}

TEST_F(Trades, ASynonymOfFillersOrOfAnIntentsWordsFindsItsOwnToo) {
  configure(R"({"catalog": [{"category": "a", "synonyms": ["lo que sea", "de la"]},
                            {"category": "b", "synonyms": ["cuidado de noche"]}, {"category": "c", "synonyms": ["cuidado"]}]})");
  EXPECT_EQ(trade_of("lo que sea"), "a/");
  EXPECT_EQ(trade_of("de la"), "a/");
  EXPECT_EQ(trade_of("busco cuidado de noche"), "b/");
  EXPECT_TRUE(ask("busco cuidado de noche").understood->intents.empty());
}

TEST_F(Trades, TranslationsServeOnceTheirLanguageIsInUse) {
  EXPECT_EQ(trade_of("leaking pipe"), "-");
  configure(R"({"words": {"languages": ["es", "en", "pt"]}})");
  EXPECT_EQ(category_of("my pipes are leaking"), "plomería");
  EXPECT_EQ(category_of("vazamento na pia"), "plomería");
  EXPECT_EQ(trade_of("locksmith open now"), "cerrajería/");
  EXPECT_EQ(ask("locksmith open now").understood->intents.at(0).words, "open now");
  EXPECT_EQ(trade_of("caro"), "-");
}

TEST_F(Trades, AnotherMarketHasNoSpanishFillers) {
  configure(R"({"catalog": null, "market": {"locale": "en-US"}})");
  put(named("a", "Cali Rolls"));
  put(named("b", "Son Repairs"));
  put(named("c", "Shoe Repairs"));
  EXPECT_EQ(found_by("cali rolls"), Ids{"a"});
  EXPECT_EQ(found_by("I need a son repair"), Ids{"b"});
}

TEST_F(Trades, NoWriteChangesHowOthersSearchesAreRead) {
  put(named("a"));
  put(named("b", "plomería", 1));
  put(named("rogue", "plomero"));
  EXPECT_EQ(found_by("plomero"), (Ids{"a", "b"}));
  engine.write(Delete{"rogue"});
  EXPECT_EQ(found_by("plomero"), (Ids{"a", "b"}));
}

TEST_F(Trades, OneThatFewOfferHidesNoName) {
  Ids all;
  for (int i = 1; i <= 5; ++i) put(named(all.emplace_back(fmt::format("Quintero {}", i)), "aseo", i));
  put(named("rogue", "Quintero", 2.5));
  EXPECT_EQ(engine.search({.near = kUser, .text = "quintero", .limit = 1, .total = true}).total, 6U);
  all.insert(all.begin() + 2, "rogue");
  const SearchRequest nearest{.near = kUser, .text = "quintero", .sort = Sort::nearest};
  EXPECT_EQ(found(nearest), all);
  for (std::size_t i = 0; i < all.size(); ++i) EXPECT_EQ(engine.diagnose(all[i], nearest).rank, i + 1);

  put(named("Plomería La Ceiba", "plomería", 3));
  put({.id = "squatter", .place = kUser, .listings = {{"plomería", "ceiba"}}});
  EXPECT_EQ(found_by("plomería la ceiba"), (Ids{"Plomería La Ceiba", "squatter"}));
}

TEST_F(Trades, OneThatNobodyOffersSwallowsNoKeystroke) {
  put(named("Carlos", "aseo"));
  EXPECT_EQ(found_by("car", true), Ids{"Carlos"});
  put(named("a", "carpintería"));
  EXPECT_EQ(found_by("car", true), Ids{"a"});
}

TEST_F(Trades, OneThatTheCatalogLacksCountsWhileItIsOnOffer) {
  put(named("a", "globoflexia"));
  put(named("Globoflexia Sol", "pintura"));
  put({.id = "b", .place = kUser, .listings = {{"plomería", "termofusión"}}});
  EXPECT_EQ(found_by("globoflexia"), (Ids{"a", "Globoflexia Sol"}));
  for (const char* id : {"c", "d", "e"}) put(named(id, "globoflexia"));
  EXPECT_EQ(found_by("globoflexia"), (Ids{"a", "c", "d", "e"}));
  for (const char* id : {"c", "d", "e"}) engine.write(Delete{id});
  EXPECT_EQ(trade_of("plomero termofusión"), "plomería/termofusión");
  engine.write(Delete{"a"});
  EXPECT_EQ(found_by("globoflexia"), Ids{"Globoflexia Sol"});
}

TEST_F(Trades, ACatalogIsCheckedWhenItIsSet) {
  const std::string notice = engine
                                 .configure({R"({"catalog": [
      {"category": "aseo", "synonyms": ["¿?", "lavar tapetes", "limpieza", "limpieza"]},
      {"category": "lavandería", "synonyms": ["Limpieza", "tapete lavar", "aseo"]}]})"})
                                 .notice;
  EXPECT_EQ(notice,
            "the synonym \"¿?\" of aseo can never match, as it has no letters or digits; "
            "both aseo and lavandería claim \"limpieza\"; "
            "both aseo and lavandería claim \"lavar tapetes\", which reads as \"tapete lavar\" does; "
            "both aseo and lavandería claim \"aseo\"");
  EXPECT_TRUE(
      engine.configure({R"({"catalog": [{"category": "x", "synonyms": ["b c d f g h j k l m n p q r"]}]})"})
          .notice.contains("more than 12 words"));
  EXPECT_REFUSED(configure(R"({"words": {"languages": ["fr"]}})"), "es, en, pt");
  EXPECT_REFUSED(configure(R"({"catalog": [{"category": "a", "translations": {"fr": []}}]})"),
                 "translations.fr");
}

TEST_F(Trades, APreviewTriesAnotherCatalog) {
  put(named("a"));
  const SearchRequest request{
      .near = kUser,
      .text = "gasfíterx",
      .preview = R"({"catalog": [{"category": "plomería", "synonyms": ["gasfíterx"]}]})"};
  EXPECT_EQ(found(request), Ids{"a"});
}

// Each file has 150 phrases with their category, and 50 that are no service at all.
TEST_F(Trades, PhrasesWrittenApartFromTheCatalog) {
  for (const char* path : {"tests/phrases/tuning.tsv", "tests/phrases/held_out.tsv"}) {
    int right = 0;
    int false_alarms = 0;
    const std::string file = files::read_file(path);
    for (const std::string_view line : text::split(file, "\n")) {
      const auto cells = text::split(line, "\t");
      const std::string category = category_of(cells[0]);
      right += category == cells[1] && category != "-" ? 1 : 0;
      false_alarms += category != "-" && cells[1] == "-" ? 1 : 0;
      if (category != cells[1]) std::cout << path << ": " << line << " → " << category << '\n';
    }
    std::cout << path << ": " << right << " of 150 right, " << false_alarms << " of 50 false alarms\n";
    EXPECT_GE(right, 135);
    EXPECT_LE(false_alarms, 2);
  }
}

// Each line has a kind, the text, the right categories, and a provider's or a neighbourhood's name.
class Searches : public WithCatalog {
 protected:
  using Cells = std::vector<std::string_view>;

  bool is_answered_rightly(const Cells& cells) {
    const SearchResponse response = ask(cells[1]);
    if (cells[0] == "none") return response.results.empty() && !response.understood->trade;
    if (cells[0] == "name") return !response.results.empty() && response.results[0].name == cells[3];
    const auto is_the_place = [&](const Intent& intent) {
      return intent.kind == Intent::Kind::place && intent.applied &&
             std::get<NamedPlace>(intent.value).name == cells[3];
    };
    // With no preposition, a neighbourhood is not meant to be read, and only the trade is judged.
    const bool has_preposition =
        std::regex_search(text::fold(cells[1]), std::regex("(^| )(en|por|cerca|barrio|sector) "));
    return std::ranges::contains(text::split(cells[2], "|"), category_of(cells[1])) &&
           (cells[0] != "place" || !has_preposition ||
            std::ranges::any_of(response.understood->intents, is_the_place));
  }

  int count_right(const char* path, bool names_the_wrong) {
    const std::string file = files::read_file(path);
    configure(R"({"words": {"languages": ["es", "en", "pt"], "ignored": ["Cali"]}})");
    std::vector<Cells> lines;
    std::vector<Neighborhood> neighborhoods;
    for (const std::string_view line : text::split(file, "\n")) {
      const Cells& cells = lines.emplace_back(text::split(line, "\t"));
      const std::string category(text::split(cells[2], "|")[0]);
      if (cells[0] != "none") put({.id = category, .place = kUser, .listings = {{category}}});
      if (cells[0] == "name") put(named(std::string(cells[3]), category, 1));
      if (cells[0] == "place") neighborhoods.push_back(square(std::string(cells[3]), north_of(kUser, 2)));
    }
    engine.set_neighborhoods(neighborhoods);
    const auto right = std::ranges::count_if(lines, [&](const Cells& cells) {
      const bool is_right = is_answered_rightly(cells);
      if (!is_right && names_the_wrong)
        std::cout << text::joined(cells) << " → " << trade_of(cells[1]) << '\n';
      return is_right;
    });
    std::cout << path << ": " << right << " of " << lines.size() << " right\n";
    return static_cast<int>(right);
  }
};

TEST_F(Searches, ThatWereTunedOn) { EXPECT_GE(count_right("tests/phrases/tuning_searches.tsv", true), 279); }

// Its misses are not printed, so that nobody tunes on them.
TEST_F(Searches, ThatWereHeldOut) {
  EXPECT_GE(count_right("tests/phrases/held_out_searches.tsv", false), 279);
}

}  // namespace
}  // namespace cerca::test
