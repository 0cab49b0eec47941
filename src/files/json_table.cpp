// JSON records as rows: a key is a column, and a provider has a row for each of its listings.
#include <fmt/format.h>

#include "cerca/error.h"
#include "files/numbers.h"
#include "files/table.h"
#include "formats/value.h"
#include "text/fold.h"
#include "text/hash.h"

namespace cerca::files {
namespace {

using formats::Value;
using Type = Value::Type;

class Flattener {
 public:
  explicit Flattener(Table& table) : table_(table) {}

  void add(const Value& record, std::size_t number) {
    Cells cells;
    try {
      const auto type = record.find("type");
      if (type && type->type() == Type::string && type->text() == "Feature") {
        add_feature(record, cells, number);
      } else {
        add_record(record, cells, number);
      }
    } catch (const Error& error) {
      table_.unreadable_rows.emplace_back(number, error.what());
    }
  }

 private:
  using Cells = std::vector<std::optional<std::string>>;

  static std::string as_text(const Value& value) {
    if (value.type() == Type::string) return std::string(text::trim(value.text()));
    if (value.is_null()) return {};
    return value.type() == Type::number ? unambiguous(value.json()) : value.json();
  }

  void set(Cells& cells, std::string_view name, std::string text) {
    auto found = columns_.find(name);
    if (found == columns_.end()) {
      if (columns_.size() == kMaxColumns)
        throw Error(Error::Kind::invalid,
                    fmt::format("the records have over {} different keys, which is the limit", kMaxColumns));
      found = columns_.emplace(name, columns_.size()).first;
      table_.header.emplace_back(name);
    }
    cells.resize(std::max(cells.size(), found->second + 1));
    cells[found->second] = std::move(text);
  }

  void add_feature(const Value& feature, Cells& cells, std::size_t number) {
    if (const auto id = feature.find("id")) set(cells, "id", as_text(*id));
    if (const auto geometry = feature.find("geometry")) {
      const auto type = geometry->find("type");
      const auto position = geometry->find("coordinates");
      if (!type || !position || type->text() != "Point")
        geometry->refuse("must be a Point; shapes are for `cerca neighborhoods set`");
      int count = 0;
      position->for_each_item([&](const Value& coordinate) {
        if (++count <= 2) set(cells, count == 1 ? "lon" : "lat", as_text(coordinate));
      });
    }
    if (const auto properties = feature.find("properties")) return add_record(*properties, cells, number);
    emit(cells, number);
  }

  void add_record(const Value& record, Cells& cells, std::size_t number) {
    std::optional<Value> listings;
    record.for_each_field([&](const Value& field) {
      if (field.name() == "listings") {
        listings = field;
      } else if (field.name() == "stars" && field.type() == Type::array) {
        int star = 0;
        field.for_each_item(
            [&](const Value& count) { set(cells, fmt::format("stars_{}", ++star), as_text(count)); });
        if (star != 5) field.refuse("must hold five counts, for one to five stars");
      } else {
        set(cells, field.name(), as_text(field));
      }
    });
    if (!listings) return emit(cells, number);

    std::vector<Cells> rows;
    listings->for_each_item([&](const Value& listing) {
      Cells& row = rows.emplace_back(cells);
      for (const char* name : {"subcategory", "listing_lat", "listing_lon", "public_place"})
        set(row, name, "");
      listing.for_each_field([&](const Value& field) {
        const bool is_place = field.name() == "lat" || field.name() == "lon";
        set(row, is_place ? "listing_" + std::string(field.name()) : std::string(field.name()),
            as_text(field));
      });
    });
    if (rows.empty()) listings->refuse("must hold at least one listing");
    for (const Cells& row : rows) emit(row, number);
  }

  void emit(const Cells& cells, std::size_t number) {
    table_.add_row(number);
    for (const auto& cell : cells) cell ? table_.add_cell(*cell) : table_.add_absent_cell();
  }

  Table& table_;
  text::Map<std::size_t> columns_;
};

bool is_whole_value(std::string_view line) {
  try {
    return !Value::parse_json(line).find("features");
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Table read_json(std::string_view text) {
  Table table;
  table.format = Table::Format::json;
  Flattener flattener(table);
  // Either of the first two lines standing alone makes it JSON Lines, so that a bad first line is just a bad
  // row.
  const std::string_view content = text::trim(text);
  const std::vector<std::string_view> start = text::split(content.substr(0, 1 << 20), "\r\n");
  const bool is_lines =
      !content.starts_with('[') &&
      (is_whole_value(start[0]) || (start.size() > 1 && start[0] != "{" && start[1].starts_with('{') &&
                                    !start[0].ends_with('[') && is_whole_value(start[1])));
  std::size_t number = 0;
  if (!is_lines) {
    const Value document = Value::parse_json(content);
    const auto features = document.find("features");
    table.description = features ? "GeoJSON" : "JSON";
    const auto add = [&](const Value& record) { flattener.add(record, ++number); };
    features || document.type() == Type::array ? features.value_or(document).for_each_item(add)
                                               : add(document);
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
      table.unreadable_rows.emplace_back(number, error.what());
    }
  }
  return table;
}

}  // namespace cerca::files
