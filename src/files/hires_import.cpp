#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cerca/files.h"
#include "config/config.h"
#include "files/row_reader.h"
#include "search_log/events.h"
#include "text/fold.h"

namespace cerca::files {
namespace {

enum Column : std::uint8_t { kUser, kProvider, kDate, kStars, kCategory, kColumns };

// Each column's name, then its other headers.
constexpr std::string_view kHeaders[kColumns] = {
    "user_id user usuario id_usuario cliente id_cliente customer_id",
    "provider_id provider proveedor id_proveedor", "at date fecha time hired_at",
    "stars estrellas rating calificacion", "category categoria oficio"};

std::optional<std::size_t> column_of(std::string_view header) {
  for (std::size_t column = 0; column < kColumns; ++column) {
    if (std::ranges::contains(text::split(kHeaders[column], " "), header_key(header), header_key))
      return column;
  }
  return std::nullopt;
}

}  // namespace

std::size_t import_hires(Engine& engine, std::string bytes) {
  const Table table = read_table(std::move(bytes), [](auto cells) {
    return static_cast<std::size_t>(
        std::ranges::count_if(cells, [](const std::string& cell) { return column_of(cell).has_value(); }));
  });
  std::array<std::optional<std::size_t>, kColumns> places;
  for (std::size_t place = 0; place < table.header.size(); ++place) {
    const auto column = column_of(table.header[place]);
    if (column && places[*column])
      throw Error("repeated_column", {{"first", *places[*column] + 1}, {"second", place + 1}});
    if (column) places[*column] = place;
  }
  if (!places[kUser] || !places[kProvider] || !places[kDate]) {
    throw Error("hires_columns_missing", {{"columns", text::joined(table.header)}});
  }
  for (const auto& [row, cause] : table.unreadable_rows) throw cause.within("in_row", {{"row", row}});

  const auto cell = [&](std::size_t row, Column column) {
    return std::string(places[column] ? table.cell(row, *places[column]).value_or("") : "");
  };
  schema::DateStyle dates(config::parse(engine.config().json)->market, table.day_zero);
  for (std::size_t row = 0; row < table.size(); ++row) dates.observe(cell(row, kDate));
  std::vector<Event> hires;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const auto reading = [&](Column column, auto&& read) {
      try {
        return read(cell(row, column));
      } catch (const Error& error) {
        throw error.within("in_cell",
                           {{"column", table.header[*places[column]]}, {"value", cell(row, column)}});
      }
    };
    try {
      Event& hire = hires.emplace_back(Event::Type::hire, cell(row, kProvider), "", cell(row, kUser));
      hire.at = reading(kDate, [&](const std::string& text) { return dates.read(text); });
      hire.category = cell(row, kCategory);
      if (!schema::is_blank_text(cell(row, kStars))) hire.stars = reading(kStars, schema::read_measure);
      if (hire.user_id.empty()) throw Error("empty", {{"field", "user_id"}});
      search_log::check_event(hire, engine.now());
    } catch (const Error& error) {
      throw error.within("in_row", {{"row", table.number(row)}}).within("so_nothing_stored");
    }
  }

  record_past_hires(engine, hires);
  return hires.size();
}

}  // namespace cerca::files
