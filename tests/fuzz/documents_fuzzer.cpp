// Rules of --firestore-map, and a document as JSON on the next line. The provider that it maps to is refused
// or can be searched.
#include "fuzzer.h"
#include "google/mapping.h"
#include "text/fold.h"

namespace cerca::fuzz {
namespace {

void check(std::string_view input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  const std::string_view json = input.substr(line.size());
  const std::vector<std::string_view> parts = text::split(line, ",");
  const std::vector<std::string> rules(parts.begin(), parts.end());
  const auto mapping = accepted([&] { return google::Mapping(rules); });
  if (!mapping) return;
  static const schema::ValueReader values(config::defaults()->market);
  const auto is_inactive = accepted([&] { return mapping->says_inactive(json, values); });
  auto update = accepted([&] { return mapping->read(json, values); });
  if (!update) return;
  require(is_inactive == (update->active == false));

  static Engine engine = small_marketplace();
  update->id = "document";
  if (accepted([&] { return engine.write(Put{*update}); }) == Outcome::updated) require_usable(engine);
}

}  // namespace

Fuzzer documents_fuzzer() {
  return {"documents",
          check,
          {R"(name=p.n,location=u,active=e==activo|destacado,listings=s,category=o,price=t,attributes.foto=p.f
{"p":{"n":"Ana","f":[1]},"u":{"latitude":3.45,"longitude":-76.53},"e":"Activo","s":[{"o":"gas","t":"45.000"},"x"]})",
           R"(availability=e!=ocupado,hours=
{"lat":"3,45","lon":-76.5,"category":["gas","aseo"],"rating":4.5,"rating_count":2,"last_active":1796133600,"e":null})",
           R"(
{"location":{"lat":3,"lng":-76},"category":"gas","subcategory":["a","b"],"stars":{"5":2},"tags":["a"],"active":false})"}};
}

}  // namespace cerca::fuzz
