// A file of providers. Whatever is stored from it comes back the same from an export, in any format.
#include <sstream>
#include <utility>

#include "cerca/files.h"
#include "fuzzer.h"

namespace cerca::fuzz {
namespace {

Engine empty_store() { return Engine::open(":memory:", {.load_index = false}); }

std::string exported(const Engine& engine, files::ExportFormat format) {
  std::ostringstream out;
  files::export_providers(engine, format, out);
  return out.str();
}

void check(std::string_view input) {
  // Most inputs store nothing, and a new store costs more than reading them.
  static Engine engine = empty_store();
  const auto report =
      accepted([&] { return files::import_file(engine, std::string(input), {.skip_bad = true}); });
  if (!report || !report->summary || report->summary->created == 0) return;
  const Engine original = std::exchange(engine, empty_store());
  Engine copy = empty_store();
  const std::string expected = exported(original, files::ExportFormat::jsonl);
  const auto format = static_cast<files::ExportFormat>(input.size() % 5);
  const std::string file = exported(original, format);
  require(!files::import_file(copy, file, {}).refusal, file);
  const std::string read_back = exported(copy, files::ExportFormat::jsonl);
  require(read_back == expected, expected + read_back + file);
}

}  // namespace

Fuzzer files_fuzzer() {
  return {
      "files",
      check,
      {"Título\n\nid;Nombre;Latitud;lng;Categoría;Precio;tags\np1;\"El \"\"Tubo\"\"\";3,45;-76,53;gas;$ "
       "45.000;a|b\n",
       "id,lat,lon,category,subcategory,rating,rating_count\r\n=1,3,-76,gas,a,4.5,2\r\n=1,4,-76,gas,b,,\r\n",
       "id\tlat\tlon\tcategory\tactive\tlast_active\thours\tavailability\n1\t3\t-76\tx\ts\xed\t03/04/"
       "2026\t24/7\t96%",
       R"({"id":"a","lat":3,"lon":-76,"listings":[{"category":"gas","price":1.5}],"attributes":{"a":[1]},"version":2})",
       R"({"id":"#N/A","name":"#REF!","lat":3,"lon":-76,"category":"a\r\nb\rc\u0001_x0041_","tags":["'#REF!"]})",
       R"([{"id":1,"name":"'x","lat":3,"lon":-76,"category":"gas","stars":[0,0,0,0,1],"tags":["a,b"]}])",
       R"({"type":"FeatureCollection","features":[{"type":"Feature","id":"a","properties":{"category":"gas"},)"
       R"("geometry":{"type":"Point","coordinates":[-76,3]}}]})"}};
}

}  // namespace cerca::fuzz
