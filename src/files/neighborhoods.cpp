#include "cerca/files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cerca/error.h"
#include "files/columns.h"
#include "files/json_document.h"
#include "text/decode.h"
#include "text/fold.h"

namespace cerca::files {
namespace {

using json::Value;

std::string name_in(const Value& feature, const std::string& wanted) {
  std::vector<std::string> keys;
  std::optional<Value> best;
  if (const auto properties = feature.find("properties")) {
    properties->for_each_field([&](const Value& property) {
      keys.emplace_back(property.name());
      const Field* field = field_for_header(property.name());
      const bool fits = wanted.empty() ? field == &schema::field_named("neighborhood") ||
                                             (field == &schema::field_named("name") && !best)
                                       : text::fold(property.name()) == text::fold(wanted);
      if (fits && !property.is_null()) best = property;
    });
  }
  if (!best) throw Error("name_property_missing", {{"field", "name"}, {"properties", text::joined(keys)}});
  return best->type() == Value::Type::string ? std::string(text::trim(best->text())) : best->json();
}

std::vector<Place> read_ring(const Value& positions) {
  std::vector<Place> ring;
  std::vector<double> numbers;
  positions.for_each_item([&](const Value& position) {
    numbers.clear();
    position.for_each_item([&](const Value& number) { numbers.push_back(number.number()); });
    if (numbers.size() < 2 || std::abs(numbers[0]) > 180 || std::abs(numbers[1]) > 90) {
      position.refuse("not_wgs84");
    }
    ring.push_back({numbers[1], numbers[0]});
  });
  return ring;
}

Neighborhood read_feature(const Value& feature, const std::string& name_property) {
  Neighborhood neighborhood{.name = name_in(feature, name_property)};
  const auto geometry = feature.find("geometry");
  const auto type = geometry ? geometry->find("type") : std::nullopt;
  const auto coordinates = geometry ? geometry->find("coordinates") : std::nullopt;
  if (!type || !coordinates || !type->text().ends_with("Polygon"))
    throw Error("not_polygon", {{"field", "geometry"}});
  const auto add_polygon = [&](const Value& rings) {
    rings.for_each_item([&](const Value& ring) { neighborhood.rings.push_back(read_ring(ring)); });
  };
  type->text() == "Polygon" ? add_polygon(*coordinates) : coordinates->for_each_item(add_polygon);
  return neighborhood;
}

}  // namespace

std::vector<Neighborhood> read_neighborhoods(std::string bytes, const std::string& name_property) {
  const auto features = parse_document(text::decode(std::move(bytes)).text).find("features");
  if (!features) throw Error("not_feature_collection");
  std::vector<Neighborhood> neighborhoods;
  features->for_each_item([&](const Value& feature) {
    try {
      neighborhoods.push_back(read_feature(feature, name_property));
    } catch (const Error& error) {
      throw error.within("in_feature", {{"feature", neighborhoods.size() + 1}});
    }
  });
  return neighborhoods;
}

}  // namespace cerca::files
