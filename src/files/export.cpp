#include "files/export.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "files/row_reader.h"
#include "files/xlsx_writer.h"
#include "formats/responses.h"
#include "text/time.h"

namespace cerca::files {
namespace {

struct Cell {
  Field field;
  std::string text;
  bool is_number = false;
};

Cell number(Field field, std::optional<double> value) {
  return {field, value ? unambiguous(formats::to_json(*value)) : "", true};
}
Cell coordinate(Field field, std::optional<double> value) {
  return {field, value ? formats::to_json(*value) : "", true};
}

std::string tags_text(const std::vector<std::string>& tags) {
  const bool is_plain = std::ranges::none_of(
      tags, [](const std::string& tag) { return tag.find_first_of(",;|[{") != std::string::npos; });
  return is_plain ? fmt::to_string(fmt::join(tags, "; ")) : formats::to_json(tags);
}

std::vector<Cell> row_of(const Provider& p, const Listing& listing) {
  using enum Field;
  return {{id, p.id},
          {name, p.name},
          coordinate(lat, p.place.lat),
          coordinate(lon, p.place.lon),
          {neighborhood, p.neighborhood},
          {category, listing.category},
          {subcategory, listing.subcategory},
          number(price, listing.price),
          coordinate(listing_lat, listing.place.transform([](Place place) { return place.lat; })),
          coordinate(listing_lon, listing.place.transform([](Place place) { return place.lon; })),
          {public_place, listing.public_place ? "true" : "false"},
          number(stars_1, p.stars[0]),
          number(stars_2, p.stars[1]),
          number(stars_3, p.stars[2]),
          number(stars_4, p.stars[3]),
          number(stars_5, p.stars[4]),
          {last_active, p.last_active ? text::format_time(*p.last_active) : ""},
          number(availability, p.availability),
          {hours, p.hours},
          number(service_radius_km, p.service_radius_km),
          {active, p.active ? "true" : "false"},
          number(response_minutes, p.response_minutes),
          number(completion_rate, p.completion_rate),
          {tags, tags_text(p.tags)},
          {attributes, p.attributes},
          {version, p.version ? std::to_string(*p.version) : ""}};
}

std::vector<std::string> header() {
  std::vector<std::string> names;
  for (const Cell& cell : row_of({}, {})) names.emplace_back(name_of(cell.field));
  return names;
}

using Providers = std::function<void(const std::function<void(const Provider&)>&)>;

void write_delimited(const Providers& providers, std::string_view separator, std::ostream& out) {
  // Without a byte-order mark, Excel garbles accents.
  out << fmt::format("\ufeff{}\n", fmt::join(header(), separator));
  std::string line;
  providers([&](const Provider& provider) {
    for (const Listing& listing : provider.listings) {
      line.clear();
      for (const Cell& cell : row_of(provider, listing))
        line.append(cell.is_number ? cell.text : delimited_cell(cell.text)).append(separator);
      line.back() = '\n';
      out << line;
    }
  });
}

void write_workbook(const Providers& providers, std::ostream& out) {
  XlsxWriter book;
  std::vector<std::string> texts = header();
  book.add_row(texts);
  providers([&](const Provider& provider) {
    for (const Listing& listing : provider.listings) {
      std::ranges::transform(row_of(provider, listing), texts.begin(), &Cell::text);
      book.add_row(texts);
    }
  });
  out << book.finish();
}

void write_json(const Providers& providers, bool as_features, std::ostream& out) {
  formats::JsonWriter json;
  if (as_features) out << R"({"type":"FeatureCollection","features":[)";
  const char* separator = "\n";
  providers([&](const Provider& provider) {
    json.clear();
    if (!as_features) {
      json.value(provider);
      out << json.text() << '\n';
      return;
    }
    json.object([&] {
      json.field("type", "Feature");
      json.key("geometry").object([&] {
        json.field("type", "Point");
        json.field("coordinates", std::array{provider.place.lon, provider.place.lat});
      });
      json.field("properties", provider);
    });
    out << std::exchange(separator, ",\n") << json.text();
  });
  if (as_features) out << "\n]}\n";
}

}  // namespace

std::string delimited_cell(std::string_view text) {
  std::string cell = needs_apostrophe(text) ? "'" : "";
  cell += text;
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
  for (std::size_t at = 0; (at = cell.find('"', at)) != std::string::npos; at += 2) cell.insert(at, 1, '"');
  return '"' + cell + '"';
}

std::size_t export_providers(const Engine& engine, ExportFormat format, std::ostream& out) {
  std::size_t count = 0;
  const Providers providers = [&](const auto& visit) {
    engine.for_each_provider([&](const Provider& provider) {
      ++count;
      visit(provider);
    });
  };
  switch (format) {
    case ExportFormat::csv: write_delimited(providers, ",", out); break;
    case ExportFormat::tsv: write_delimited(providers, "\t", out); break;
    case ExportFormat::xlsx: write_workbook(providers, out); break;
    default: write_json(providers, format == ExportFormat::geojson, out);
  }
  return count;
}

}  // namespace cerca::files
