#include <iostream>

#include "cerca/files.h"
#include "support.h"
#include "synthetic/marketplace.h"
#include "text/fold.h"

namespace cerca::test {
namespace {

class Words : public Marketplace {
 protected:
  Words() { configure(std::string(synthetic::starter_catalog())); }

  std::string trade_of(std::string_view text) {
    const auto trade = engine.search({.near = kUser, .text = std::string(text)}).understood->trade;
    return trade ? trade->category + "/" + trade->subcategory : "-";
  }
};

TEST_F(Words, FindTheTradeWhateverTheSpelling) {
  EXPECT_EQ(trade_of("plomero urgente"), "plomería/");
  EXPECT_EQ(trade_of("se me tapó el baño"), "plomería/destapes");
  EXPECT_EQ(trade_of("elektricista"), "electricidad/");
  EXPECT_EQ(trade_of("ELECTRISITAS!!"), "electricidad/");
  EXPECT_EQ(trade_of("¿quién me arregla las lavadoras?"), "electrodomésticos/lavadoras");
  EXPECT_EQ(trade_of("cerajero"), "cerrajería/");
}

TEST_F(Words, ThatMatchNothingGiveNothingAndSaySo) {
  put(plumber("p"));
  for (const char* text : {"pizza hawaiana", "necesito urgente", "???"}) {
    const SearchResponse response = engine.search({.near = kUser, .text = text});
    EXPECT_TRUE(response.results.empty());
    EXPECT_EQ(response.notice->code, Notice::Code::words_not_understood);
  }
}

TEST_F(Words, ANameFindsItsProviderButNeverHidesATrade) {
  for (const auto& [id, name] :
       {std::pair{"tubo", "Plomería Don Chepe"}, {"greedy", "Plomero"}, {"ana", "Ana Muñoz"}}) {
    Provider provider = plumber(id);
    provider.name = name;
    put(provider);
  }
  EXPECT_EQ(found({.near = kUser, .text = "plomeria don chepe"}), Ids{"tubo"});
  EXPECT_EQ(found({.near = kUser, .text = "ANA MUNOZ."}), Ids{"ana"});
  EXPECT_EQ(found({.near = kUser, .text = "plomero"}).size(), 3U);
  EXPECT_EQ(engine.search({.near = north_of(kUser, 9), .text = "Ana Muñoz"}).notice->code,
            Notice::Code::nobody_within_radius);
  engine.write(Patch{{.id = "ana", .name = "Luz"}});
  EXPECT_EQ(found({.near = kUser, .text = "Ana Muñoz"}), Ids{});
}

TEST_F(Words, SuggestOnlyWhatIsServedNearby) {
  put(plumber("p"));
  put({.id = "far", .place = north_of(kUser, 20), .listings = {{"lavandería", "planchado"}}});
  const auto texts = [&](const char* prefix, double radius_km) {
    Ids found;
    for (const Suggestion& suggestion : engine.suggest({kUser, prefix, radius_km}))
      found.push_back(suggestion.text);
    return found;
  };
  EXPECT_EQ(texts("PL", 5), Ids{"plomería"});
  EXPECT_EQ(texts("pl", 30), (Ids{"plomería", "planchado", "plancha de ropa"}));
  EXPECT_EQ(texts("bano tap", 5), Ids{"baño tapado"});
}

// Each file has 150 phrases with their category, and 50 that are no service at all.
TEST_F(Words, PhrasesWrittenApartFromTheCatalog) {
  for (const char* path : {"tests/phrases/tuning.tsv", "tests/phrases/held_out.tsv"}) {
    int right = 0;
    int false_alarms = 0;
    const std::string file = files::read_file(path);
    for (const std::string_view line : text::split(file, "\n")) {
      const auto cells = text::split(line, "\t");
      const std::string trade = trade_of(cells[0]);
      const bool is_right = trade.substr(0, trade.find('/')) == cells[1];
      right += is_right && trade != "-" ? 1 : 0;
      false_alarms += !is_right && cells[1] == "-" ? 1 : 0;
      if (!is_right) std::cout << path << ": " << line << " → " << trade << '\n';
    }
    std::cout << path << ": " << right << " of 150 right, " << false_alarms << " of 50 false alarms\n";
    EXPECT_GE(right, 135);
    EXPECT_LE(false_alarms, 2);
  }
}

}  // namespace
}  // namespace cerca::test
