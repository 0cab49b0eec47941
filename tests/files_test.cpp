// Files as people save them.
#include <sstream>

#include "api/names.h"
#include "cerca/files.h"
#include "support.h"
#include "text/time.h"
#include "twin.h"

namespace cerca::test {
namespace {

class Files : public Marketplace {
 protected:
  files::FileReport import(std::string bytes, const files::FileImportOptions& options = {}) {
    return files::import_file(engine, std::move(bytes), options);
  }

  // One provider for each value, with that value in the column. Empty if the file is refused.
  std::vector<Provider> with_column(const std::string& column, const Ids& values) {
    std::string file = "id;lat;lon;category;" + column + "\n";
    for (char id = 'a'; const std::string& value : values)
      file += std::string(1, id++) + ";3,4;-76,5;aseo;" + value + "\n";
    report = import(file, {.choices = {.columns = {{column, column}}}, .replace = true});
    std::vector<Provider> providers = report.refusal ? std::vector<Provider>() : all_providers(engine);
    providers.resize(std::min(providers.size(), values.size()));
    return providers;
  }

  std::vector<double> prices(const Ids& values) {
    std::vector<double> result;
    for (const Provider& provider : with_column("price", values))
      result.push_back(provider.listings[0].price.value_or(-1));
    return result;
  }

  Ids dates(const Ids& values) {
    Ids result;
    for (const Provider& provider : with_column("last_active", values))
      result.push_back(text::format_time(*provider.last_active));
    return result;
  }

  std::string cause_of_refusing(const std::string& file) { return import(file).bad_rows.at(0).cause.what(); }
  std::string first_cause() const { return report.bad_rows.empty() ? "" : report.bad_rows[0].cause.what(); }

  files::FileReport report;
};

using Numbers = std::vector<double>;

TEST_F(Files, EveryWayOfSavingATableGivesTheCleanFilesResult) {
  const Provider expected{.id = "007",
                          .name = "Plomería \"El Tubo\", S.A.",
                          .place = {3.4516, -76.532},
                          .listings = {{"baños", "", 45000}}};
  const std::string clean =
      "id,name,lat,lon,category,price\n007,\"Plomería \"\"El Tubo\"\", S.A.\",3.4516,-76.532,baños,45000\n";
  std::string utf16 = "\xff\xfe";
  for (const char16_t unit : std::u16string_view(u"id\tname\tlat\tlon\tcategory\tprice\r\n007\tPlomería \"El "
                                                 u"Tubo\", S.A.\t3.4516\t-76.532\tbaños\t45000")) {
    utf16 += {static_cast<char>(unit), '\0'};
  }
  const std::string variants[] = {
      clean,
      "\ufeff" + clean,
      utf16,
      "Proveedores, diciembre\n\n,,\n" + clean + "\n,,,,,\n",
      clean + clean.substr(0, clean.find('\n')),
      "id;name;lat;lon;category;subcategory;price\n\"=\"\"007\"\"\";Plomería \"El Tubo\", "
      "S.A.;3.4516;-76.532;baños;NULL;45000",
      R"({"provider_id":"007","name":"Plomería \"El Tubo\", S.A.","lat":3.4516,"lon":-76.532,"category":"baños","price":45000,"data":[1]})",
      R"({"providers":[{"id":"007","name":"Plomería \"El Tubo\", S.A.","lat":3.4516,"lon":-76.532,"category":"baños","price":45000}]})",
      "sep=;\r\nID;Nombre;Latitud;lng;Categor\xed"
      "a;Precio (COP)\r\n007;Plomer\xed"
      "a \"El Tubo\", S.A.;3,4516;-76,532;ba\xf1os;$ 45.000\r\n",
      " ID | Name | Coordenadas | CATEGORY | price \r 007 | Plomería \"El Tubo\", S.A. | 3.4516, -76.532 | "
      "baños | 45 000 COP\r",
      R"({"id":"007","name":"Plomería \"El Tubo\", S.A.","lat":3.4516,"lon":-76.532,"listings":[{"category":"baños","price":45000}]})",
      R"([{"ID":"007","Nombre":"Plomería \"El Tubo\", S.A.","lat":"3,4516","lon":"76.532 W","category":"baños","price":4.5e4}])",
      R"({"type":"FeatureCollection","features":[{"type":"Feature","id":"007","geometry":{"type":"Point","coordinates":[-76.532,3.4516]},
          "properties":{"name":"Plomería \"El Tubo\", S.A.","category":"baños","price":45000}}]})"};
  for (const std::string& variant : variants) {
    engine = Engine::open(":memory:", options());
    import(variant);
    EXPECT_EQ(all_providers(engine), std::vector{expected}) << variant;
  }
}

TEST_F(Files, UTF8WithASingleAccentStaysUTF8) {
  import(
      "id;nombre;latitud;longitud;categoria\n1;Servicios de la casa de los andes con el que se "
      "entra;3,4;-76,5;plomería\n");
  EXPECT_EQ(engine.provider("1")->listings[0].category, "plomería");
}

TEST_F(Files, PricesGoByTheColumnThenTheLocaleAndOtherwiseStop) {
  EXPECT_EQ(prices({"$ 45.000", "45.000", "1.250.000,50", "1'250.000", "0", "", "N/A"}),
            (Numbers{45000, 45000, 1250000.5, 1250000, -1, -1, -1}));
  EXPECT_EQ(prices({"45.000"}), Numbers{45000});
  EXPECT_EQ(prices({"45,000", "$1,250.00"}), (Numbers{45000, 1250}));
  EXPECT_EQ(prices({"45,999", "45,5"}), (Numbers{45.999, 45.5}));
  EXPECT_EQ(prices({"45.125", "1234.875"}), (Numbers{45.125, 1234.875}));
  EXPECT_EQ(prices({"45.999", "45.5"}), Numbers{});
  EXPECT_TRUE(first_cause().contains("could be 45999 or 45.999")) << first_cause();
  for (const Ids& ambiguous : {Ids{"45,000"}, Ids{"45.000", "12.5"}}) {
    EXPECT_EQ(prices(ambiguous), Numbers{});
    EXPECT_TRUE(first_cause().contains("could be 45000 or 45,")) << first_cause();
  }
  for (const char* bad : {"45 mil", "desde 45000", "40000-50000", "1.25.000", "-5", "45 50", "(45)", "($45)"})
    EXPECT_EQ(prices({bad}), Numbers{}) << bad;
  configure(R"({"market": {"locale": "en-US"}})");
  EXPECT_EQ(prices({"45,000"}), Numbers{45000});
  EXPECT_EQ(prices({"45.000"}), Numbers{});
}

TEST_F(Files, APriceInAnotherCurrencyIsRefused) {
  EXPECT_EQ(prices({"COP 45", "45 cop", "COL$ 45", "$45 COP", "45 pesos colombianos"}), Numbers(5, 45));
  for (const char* foreign :
       {"USD 45", "45 usd", "US$45", "$45 USD", "€45", "45 dólares", "R$ 45", "S/ 45"}) {
    EXPECT_EQ(prices({foreign}), Numbers{}) << foreign;
    EXPECT_TRUE(first_cause().contains("another currency than COP")) << foreign << first_cause();
  }
  for (const char* file : {"id,price\na,USD 45\n", "id,Precio (USD)\na,45\n", "id,price,Moneda\na,45,USD\n"})
    EXPECT_TRUE(import(file).refusal) << file;
  EXPECT_FALSE(import("id,Precio ($),Moneda\na,45,COP\n").refusal);
  configure(R"({"market": {"currency": "USD"}})");
  EXPECT_EQ(prices({"USD 45", "US$45", "$45", "45 dólares"}), Numbers(4, 45));
  EXPECT_EQ(prices({"45 pesos"}), Numbers{});
  configure(R"({"market": {"currency": "EUR", "locale": "es-ES"}})");
  EXPECT_EQ(prices({"45 €", "45 euros"}), Numbers(2, 45));
  EXPECT_EQ(prices({"$45"}), Numbers{});
}

TEST_F(Files, CoordinatesAndRatesHaveNoThousands) {
  for (const char* lon : {"-76.532", "-76,532", "−76.532", "76.532° O", "W 76°31'55.2''"}) {
    import(std::string("id;lat;lon;category\np;3.451;") + lon + ";aseo\n");
    EXPECT_NEAR(engine.provider("p")->place.lon, -76.532, 1e-12) << lon;
    engine.write(Patch{{.id = "p", .place = kUser}});
  }
  EXPECT_EQ(with_column("completion_rate", {"0,965"}).at(0).completion_rate, 0.965);
  EXPECT_EQ(with_column("completion_rate", {"96 %"}).at(0).completion_rate, 0.96);
  EXPECT_EQ(with_column("response_minutes", {"15 min"}).at(0).response_minutes, 15);
  EXPECT_EQ(with_column("service_radius_km", {"2,5 Km"}).at(0).service_radius_km, 2.5);
  EXPECT_EQ(mean_rating(with_column("rating", {"4.125"}).at(0).stars), 4.125);
}

TEST_F(Files, TagsAreReadAsProgramsPrintLists) {
  for (const char* tags :
       {"a, b c", "a|b c", R"(["a", "b c"])", "['a', 'b c']", R"({a,"b c"})", R"( "a, b c")"})
    EXPECT_EQ(with_column("tags", {tags}).at(0).tags, (Ids{"a", "b c"})) << tags;
}

TEST_F(Files, AHeaderThatNamesAnotherUnitIsNotGuessed) {
  report = import(
      "id,lat,lon,category,Calificación (0-10),response_minutes (h),service_radius (km)\na,3,4,x,4,2,5\n");
  EXPECT_EQ(report.unused_columns, (Ids{"Calificación (0-10)", "response_minutes (h)"}));
}

TEST_F(Files, DatesGoByTheColumnThenTheLocaleInTheMarketsZone) {
  EXPECT_EQ(dates({"03/04/2026"}), Ids{"2026-04-03T05:00:00Z"});
  EXPECT_EQ(report.notices, Ids{"dates were read with the day first, as in es-CO"});
  EXPECT_EQ(dates({"03/04/2026", "3/25/26"}), (Ids{"2026-03-04T05:00:00Z", "2026-03-25T05:00:00Z"}));
  EXPECT_EQ(dates({"03/04/2026", "3/25/26", "25/3/26"}), Ids{});
  for (const char* date :
       {"2026-11-30 14:30", "2026-11-30T19:30:00Z", "2026/11/30 14:30:00", "30.11.2026 2:30 p. m.",
        "30-Nov-26 14:30", "lunes, 30 de noviembre de 2026, 14:30", "Nov 30th, 2026 2:30 PM",
        "Mon, 30 Nov 2026 20:30:00 +0100", "2026-11-30 19:30:00 UTC", "1796067000", "1796067000000",
        "46356,6041666667"}) {
    EXPECT_EQ(dates({date}), Ids{"2026-11-30T19:30:00Z"}) << date;
  }
  for (const char* bad :
       {"31/02/2026", "ayer", "11/2026", "2026", "2026-11-30 25:00", "2026-11-30 14:30 PST"})
    EXPECT_EQ(dates({bad}), Ids{}) << bad;
  configure(R"({"market": {"locale": "en-US", "time_zone": "UTC"}})");
  EXPECT_EQ(dates({"03/04/2026"}), Ids{"2026-03-04T00:00:00Z"});
}

TEST_F(Files, ABadRowIsNamedAndStopsTheImportUnlessSkipped) {
  const std::string file =
      "Lista\n\nid,Latitud,lon,category\na,3.4,-76.5,aseo\nb,622.229.004,-76.5,aseo\nc,0,0,aseo\nd,3,4,-76,5,"
      "aseo\n1.2E+17,3.4,-76.5,aseo\ne,3.4,-76.5,\n";
  report = import(file);
  EXPECT_STREQ(report.refusal->what(), "5 of 6 rows are bad; mend them, or add --skip-bad");
  EXPECT_TRUE(all_providers(engine).empty());
  EXPECT_EQ(std::tie(report.bad_rows[0].row, report.bad_rows[0].column, report.bad_rows[0].value),
            std::tuple(5U, "Latitud", "622.229.004"));
  for (std::size_t i = 0;
       const char* cause : {"thousands separators", "both 0", "6 cells", "rounded", "category is required"}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, report.bad_rows.at(i++).cause.what());
  }
  EXPECT_EQ(import(file, {.skip_bad = true}).summary->created, 1U);
  EXPECT_REFUSED(import("id,lat,lon,category\na,3,4,\"aseo\nb,3,4,aseo\n"), "row 2 opens a quote");
  EXPECT_REFUSED(import("id,lat,lon,category,Category\n"), "could both be category");
  EXPECT_EQ(import("{\"id\":\n{\"id\":\"a\"}\n").bad_rows.at(0).row, 1U);
}

TEST_F(Files, ASwapIsPointedOutOrWithAnAreaRefused) {
  const std::string file = "id,lat,lon,category\na,3.4,-76.5,x\nb,-76.5,3.4,x\nc,3.5,-76.5,x\n";
  EXPECT_TRUE(import(file).notices.at(0).starts_with("lat and lon look swapped in row 3;"));
  configure(R"({"market": {"area": {"south": 3, "west": -77, "north": 4, "east": -76}}})");
  EXPECT_TRUE(cause_of_refusing(file).ends_with("and look swapped"));
}

TEST_F(Files, AGuessedColumnThatNeverParsesIsLeftUnused) {
  report = import("id,lat,lon,category,Horario,Estado,Teléfono\na,3.4,-76.5,x,Lunes a viernes,Valle,555\n");
  EXPECT_EQ(report.unused_columns, (Ids{"Horario", "Estado", "Teléfono"}));
  EXPECT_EQ(report.notices.size(), 2U);
  EXPECT_EQ(engine.provider("a")->attributes, "");
  EXPECT_TRUE(with_column("hours", {"Lunes a viernes"}).empty());
  import("id,Teléfono\na,555\n", {.choices = {.columns = {{"attributes.phone", "telefono"}}}});
  EXPECT_EQ(engine.provider("a")->attributes, R"({"phone":"555"})");
}

TEST_F(Files, AFileChangesOnlyTheFieldsThatItHas) {
  const std::string file =
      "id,lat,lon,category,subcategory,price,rating,rating_count\na,3.4,-76.5,x,one,10,4.5,8\nb,3.4,-76.5,x,,"
      "0,0,0\na,3.5,-76.5,x,two,20,,\n";
  import(file);
  auto expected = all_providers(engine);
  EXPECT_EQ(expected.at(0).listings,
            (std::vector<Listing>{{"x", "one", 10}, {"x", "two", 20, Place{3.5, -76.5}}}));
  EXPECT_EQ(expected.at(0).stars, (Stars{0, 0, 0, 4, 4}));
  EXPECT_EQ(expected.at(1), (Provider{.id = "b", .place = {3.4, -76.5}, .listings = {{"x"}}}));
  EXPECT_EQ(import(file).summary->unchanged, 2U);
  EXPECT_EQ(import("id,category,subcategory\na,x,one\na,x,two\n").summary->unchanged, 1U);
  import("id,subcategory,price\na,two,25\n");
  expected[0].listings[1].price = 25;
  EXPECT_EQ(all_providers(engine), expected);
  EXPECT_TRUE(cause_of_refusing("id,price\na,30\n").contains("which of this provider's listings"));
  EXPECT_TRUE(cause_of_refusing("id,name\na,Ana\na,Luz\n").contains("differs from row 2"));
}

TEST_F(Files, NoListingIsLostToASkippedRowOrAMissingColumn) {
  import("id,lat,lon,category,subcategory,price\na,3.4,-76.5,x,one,10\na,3.4,-76.5,x,two,20\n");
  const auto before = all_providers(engine);
  import("id,lat,lon,category,subcategory,price\na,3.4,-76.5,x,one,10\na,3.4,-76.5,x,two,2OO\n",
         {.skip_bad = true});
  import("id,lat,lon,category\na,3.4,-76.5,x\n");
  EXPECT_EQ(all_providers(engine), before);
  import("id,category,subcategory\na,x,two\n");
  EXPECT_EQ(all_providers(engine), before);
}

TEST_F(Files, ARowCutShortNeverClearsAField) {
  const std::string header = "id,lat,lon,category,price,name\n";
  import(header + "a,3,4,x,45000,Ana\nb,3,4,x,45000,Bob\nc,3,4,x,45000,Cid\n");
  const auto before = all_providers(engine);
  for (const char* rows :
       {"a,3,4,x,45000\n", "a,3,4,x,45000\nb,3,4,x,450", "a,3,4,x\nb,3,4,x\nc,3,4,x,,\n"}) {
    report = import(header + rows);
    EXPECT_TRUE(report.refusal && first_cause().contains("cut short")) << rows;
  }
  report = import(header + "a,3,4,x,45000\nb,3,4,x\n");
  EXPECT_EQ(report.summary->unchanged, 2U);
  EXPECT_TRUE(report.notices.at(0).starts_with("2 rows, from row 2, stop before"));
  EXPECT_EQ(all_providers(engine), before);
  import(header + "a,3,4,x,45000,\n");
  EXPECT_EQ(engine.provider("a")->name, "");
}

TEST_F(Files, BrokenJSONIsRefusedWithItsLine) {
  const std::string start = "\n{\"type\": \"FeatureCollection\", \"features\": [\n{\"id\": 1},\n";
  EXPECT_REFUSED(import(start + "{\"id\" 2}\n]}\n"), "line 4, column 7");
  EXPECT_REFUSED(files::read_neighborhoods(start + "]}", ""), "line 4, column 1");
  EXPECT_REFUSED(import(start), "unfinished at line 3");
  EXPECT_REFUSED(import("[\n  {\n    \"id\": 1"), "unfinished at line 3");
}

TEST_F(Files, AFeatureGivesThePlaceAndItsPropertiesTheId) {
  import(R"({"type":"Feature","id":0,"geometry":{"type":"Point","coordinates":[-76.5,3.4]},
             "properties":{"provider_id":"a","LAT":1,"lon":2,"category":"x"}})");
  EXPECT_EQ(engine.provider("a")->place, (Place{3.4, -76.5}));
}

TEST_F(Files, DamageThatStillParsesIsRefused) {
  EXPECT_REFUSED(import("id,name\n1,José\n2,Mu\xf1oz\n"), "its line 3 is not");
  EXPECT_REFUSED(import("\ufeffid,name\n2,Mu\xf1oz\n"), "its line 2 is not");
  EXPECT_TRUE(cause_of_refusing(R"({"id":"1","category":["x","y"]})").contains("not a list"));
  EXPECT_TRUE(
      cause_of_refusing(R"([{"id":"2","reviews":5},{"id":"1","rating":4}])").contains("rating is required"));
  EXPECT_TRUE(cause_of_refusing("id,rating,reviews\n1,4,1.234\n2,4,12.0\n").contains("could be 1234"));
  EXPECT_TRUE(cause_of_refusing("id,lat,lon,category\n1,3,4,#N/A\n").contains("formula that failed"));
  EXPECT_TRUE(cause_of_refusing(R"({"id":"1","price":5,"price":6})").contains("price appears twice"));
  EXPECT_TRUE(cause_of_refusing("id,lat,lon,category,name\n1,3,4,x,\"Ana\n2,3,4,x,Bob\n3,3,4,x,\"Cid\n")
                  .contains("swallowed"));
  EXPECT_TRUE(
      cause_of_refusing("id,lat,lon,category,price,notes\n1,3.4,-76.5,x,45,000,\n").contains("7 cells"));
  EXPECT_EQ(import("id,lat,lon,category,Precio (miles)\n1,3.4,-76.5,x,45,\n").unused_columns,
            Ids{"Precio (miles)"});
  EXPECT_EQ(import("# providers\n{\"id\": \"1\"}\n{\"id\": \"1\"}\n").bad_rows.at(0).row, 1U);
}

TEST_F(Files, ExportThenImportLosesNothingInAnyFormatOrLocale) {
  RandomWorld world(9);
  for (int i = 0; i < 100; ++i) put(world.provider(std::to_string(i)));
  put({.id = "9007199254740993",
       .name = "=1+1",
       .place = {3.451, -76.532},
       .neighborhood = "'-\"a\";\tb\nc",
       .listings = {{"<b>x</b>", "null", 45.125, Place{3.451, -76.532}, true}, {"@x", "-", 1e15}},
       .stars = {1.125, 0, 1000, 0, 0.1},
       .response_minutes = 1.5,
       .completion_rate = 0.965,
       .tags = {"a,b", "[c", "{d}"},
       .attributes = R"({"a":[1,{"b":"é"}]})",
       .version = INT64_MAX});
  for (const auto name : api::kExportFormatNames.names) {
    std::ostringstream out;
    files::export_providers(engine, api::kExportFormatNames.parse(name, "format"), out);
    EXPECT_EQ(out.str().contains("'=1+1"), name == "csv" || name == "tsv");
    for (const char* market : {"{}", R"({"market": {"locale": "en-US", "time_zone": "Asia/Tokyo"}})"}) {
      Engine copy = Engine::open(":memory:", options());
      copy.configure({market});
      report = files::import_file(copy, out.str(), {});
      EXPECT_EQ(first_cause(), "");
      EXPECT_TRUE(all_providers(copy) == all_providers(engine)) << name;
    }
  }
}

}  // namespace
}  // namespace cerca::test
