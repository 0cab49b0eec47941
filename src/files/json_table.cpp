// JSON records as rows: a key is a column, and a provider has a row for each of its listings.
#include <fmt/format.h>

#include <algorithm>

#include "cerca/error.h"
#include "files/columns.h"
#include "files/json_document.h"
#include "files/table.h"
#include "json/value.h"
#include "text/fold.h"
#include "text/hash.h"

namespace cerca::files {
namespace {

using json::Value;
using Type = Value::Type;

constexpr const Field& kId = schema::field_named("id");

bool is_feature(const Value& record) {
  const auto type = record.find("type");
  return (type && type->type() == Type::string && type->text() == "Feature") ||
         (record.find("geometry") && record.find("properties"));
}

class Flattener {
 public:
  explicit Flattener(Table& table) : table_(table) {}

  void add(const Value& record, std::size_t number) {
    try {
      if (is_feature(record)) {
        add_feature(record, number);
      } else {
        add_rows(cells_of(record), record, number);
      }
    } catch (const Error& error) {
      table_.unreadable_rows.emplace_back(number, error);
    }
  }

 private:
  struct Cell {
    std::string text;
    bool is_json = false;
  };
  using Cells = std::vector<std::optional<Cell>>;

  static Cell as_cell(const Value& value) {
    if (value.is_null()) return {};
    return value.is_text() ? Cell{std::string(text::trim(value.text()))} : Cell{value.json(), true};
  }

  std::optional<Cell>& cell(Cells& cells, std::string_view name) {
    auto found = columns_.find(name);
    if (found == columns_.end()) {
      if (columns_.size() == kMaxColumns) throw Error("too_many_keys", {{"limit", kMaxColumns}});
      found = columns_.emplace(name, columns_.size()).first;
      table_.header.emplace_back(name);
      if (field_for_header(name) == &kId) id_columns_.push_back(found->second);
      if (const std::string key = header_key(name); key == "lon" || key == "lat")
        point_keys_[key == "lat" ? 1 : 0] = name;
    }
    if (found->second >= cells.size()) cells.resize(columns_.size());
    return cells[found->second];
  }

  void set_once(Cells& cells, std::string_view name, const Value& value) {
    std::optional<Cell>& held = cell(cells, name);
    if (held) value.refuse("repeated_field");
    held = as_cell(value);
  }

  // All but its listings.
  Cells cells_of(const Value& record) {
    Cells cells;
    record.for_each_field([&](const Value& field) {
      if (field.name() == "stars" && field.type() == Type::array) {
        int star = 0;
        field.for_each_item(
            [&](const Value& count) { set_once(cells, fmt::format("stars_{}", ++star), count); });
        if (star != 5) field.refuse("not_five_counts");
      } else if (field.name() == "stars" && field.type() == Type::object) {
        for (const char* star : {"1", "2", "3", "4", "5"})
          cell(cells, fmt::format("stars_{}", star)).emplace();
        field.for_each_field([&](const Value& count) {
          if (count.name().size() != 1 || count.name() < "1" || count.name() > "5")
            field.refuse("bad_star_keys");
          cell(cells, fmt::format("stars_{}", count.name())) = as_cell(count);
        });
      } else if (field.name() != "listings") {
        set_once(cells, field.name(), field);
      }
    });
    return cells;
  }

  void add_feature(const Value& feature, std::size_t number) {
    const auto properties = feature.find("properties");
    Cells cells = properties ? cells_of(*properties) : Cells();
    // A feature's own id is often only its row number.
    const auto is_given = [&](std::size_t column) { return column < cells.size() && cells[column]; };
    if (const auto id = feature.find("id"); id && std::ranges::none_of(id_columns_, is_given))
      cell(cells, "id") = as_cell(*id);
    // The point wins: moving it on a map leaves the properties lat and lon as they were.
    if (const auto geometry = feature.find("geometry")) {
      const auto type = geometry->find("type");
      const auto position = geometry->find("coordinates");
      if (!type || !position || type->text() != "Point") geometry->refuse("not_point");
      std::size_t axis = 0;
      position->for_each_item([&](const Value& coordinate) {
        if (axis < 2) cell(cells, std::string(point_keys_[axis++])) = as_cell(coordinate);
      });
    }
    add_rows(cells, properties.value_or(feature), number);
  }

  void add_rows(const Cells& provider, const Value& record, std::size_t number) {
    const auto listings = record.find("listings");
    if (!listings) return emit(provider, number);

    std::vector<Cells> rows;
    listings->for_each_item([&](const Value& listing) {
      Cells& row = rows.emplace_back();
      listing.for_each_field([&](const Value& field) {
        const bool is_providers_too = field.name() == "lat" || field.name() == "lon" || field.name() == "id";
        set_once(row, (is_providers_too ? "listing_" : "") + std::string(field.name()), field);
      });
      for (const char* name : {"subcategory", "listing_lat", "listing_lon", "public_place"}) {
        if (auto& held = cell(row, name); !held) held.emplace();
      }
      row.resize(columns_.size());
      for (std::size_t column = 0; column < provider.size(); ++column) {
        if (!row[column]) row[column] = provider[column];
      }
    });
    if (rows.empty()) listings->refuse("no_listings");
    for (const Cells& row : rows) emit(row, number);
  }

  void emit(const Cells& cells, std::size_t number) {
    table_.add_row(number);
    for (const auto& held : cells)
      held ? table_.add_cell(held->text, held->is_json) : table_.add_absent_cell();
  }

  Table& table_;
  text::Map<std::size_t> columns_;
  std::vector<std::size_t> id_columns_;
  std::array<std::string, 2> point_keys_ = {"lon", "lat"};  // As the file spells them.
};

// The list that a document is, or wraps as GeoJSON and most APIs do.
std::optional<Value> records_in(const Value& document) {
  if (document.type() == Type::array) return document;
  if (document.type() != Type::object) return std::nullopt;
  bool has_id = false;
  document.for_each_field(
      [&](const Value& field) { has_id = has_id || field_for_header(field.name()) == &kId; });
  const auto type = document.find("type");
  if (has_id && !(type && type->json() == R"("FeatureCollection")")) return std::nullopt;
  for (const char* key : {"features", "providers", "proveedores", "data"}) {
    if (const auto list = document.find(key); list && list->type() == Type::array) return list;
  }
  return std::nullopt;
}

bool is_whole_value(std::string_view line) {
  try {
    return !records_in(Value::parse_json(line));
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Table read_json(std::string_view text) {
  Table table;
  table.format = Table::Format::json;
  Flattener flattener(table);
  // Either of the first two lines standing alone makes it JSON Lines, so a bad first line is just a bad row.
  const std::string_view content = text::trim(text);
  const std::vector<std::string_view> start = text::split(content.substr(0, 1 << 20), "\r\n");
  const bool is_lines =
      !content.starts_with('[') &&
      (is_whole_value(start[0]) || (start.size() > 1 && start[0] != "{" && start[1].starts_with('{') &&
                                    !start[0].ends_with('[') && is_whole_value(start[1])));
  std::size_t number = 0;
  if (!is_lines) {
    const Value document = parse_document(text);
    const std::optional<Value> records = records_in(document);
    table.description = records && records->name() == "features" ? "GeoJSON" : "JSON";
    const auto add = [&](const Value& record) { flattener.add(record, ++number); };
    records ? records->for_each_item(add) : add(document);
    return table;
  }

  table.description = "JSON Lines";
  const char line_end = text.contains('\n') ? '\n' : '\r';
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find(line_end, begin), text.size());
    ++number;
    try {
      if (const auto line = text::trim(text.substr(begin, end - begin)); !line.empty())
        flattener.add(Value::parse_json(line), number);
    } catch (const Error& error) {
      table.unreadable_rows.emplace_back(number, error);
    }
  }
  return table;
}

}  // namespace cerca::files
