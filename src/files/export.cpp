#include "cerca/files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "files/columns.h"
#include "files/spreadsheet_text.h"
#include "files/xlsx_writer.h"
#include "schema/attributes.h"
#include "schema/declared.h"
#include "schema/numbers.h"
#include "schema/provider_json.h"
#include "schema/value_of.h"
#include "text/time.h"

namespace cerca::files {
namespace {

using schema::Type;

// A place has its two columns, and the stars their five.
auto exported_fields() {
  return column_fields() | std::views::filter([](const Field& field) {
           return !std::ranges::contains(
               std::array{Type::place, Type::currency, Type::mean_rating, Type::rating_count}, field.type);
         });
}

// A value as the text of its cell.
struct CellText {
  const Field& field;

  std::string operator()(std::monostate) const { return {}; }
  std::string operator()(std::string_view text) const { return std::string(text); }
  std::string operator()(Time time) const { return text::format_time(time); }
  std::string operator()(double number) const {
    const bool is_coordinate = field.type == Type::latitude || field.type == Type::longitude;
    return is_coordinate ? json::to_json(number) : schema::unambiguous(json::to_json(number));
  }
  std::string operator()(std::span<const std::string> list) const {
    const bool is_plain = std::ranges::none_of(
        list, [](const std::string& item) { return item.find_first_of(",;|[{") != std::string::npos; });
    return is_plain ? fmt::to_string(fmt::join(list, "; ")) : json::to_json(list);
  }
  std::string operator()(const auto& other) const { return json::to_json(other); }
};

struct Cell {
  std::string text;
  bool is_number;
};

std::vector<Cell> row_of(const Provider& provider, const Listing& listing) {
  std::vector<Cell> cells;
  cells.reserve(schema::kFieldCount);
  for (const Field& field : exported_fields()) {
    const schema::FieldValue value = value_of(field, provider, listing);
    cells.emplace_back(std::visit(CellText{field}, value), std::holds_alternative<double>(value));
  }
  return cells;
}

std::vector<std::string> header() {
  std::vector<std::string> names;
  for (const Field& field : exported_fields()) names.emplace_back(field.name);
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
  json::Writer json;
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

std::size_t export_providers(const Engine& engine, ExportFormat format, std::ostream& out) {
  std::size_t count = 0;
  const config::ConfigPtr config = config::parse(engine.config().json);
  const schema::DeclaredReader declared(config->fields, config->market);
  const Providers providers = [&](const auto& visit) {
    engine.for_each_provider([&](const Provider& provider) {
      ++count;
      const std::vector<Attribute> lists = declared.lists_in_text(provider);
      if (lists.empty()) return visit(provider);
      Provider with_lists = provider;
      schema::change_attributes(lists, with_lists.attributes);
      visit(with_lists);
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
