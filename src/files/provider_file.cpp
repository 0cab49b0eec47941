#include "cerca/files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "config/config.h"
#include "files/provider_rows.h"
#include "schema/check.h"
#include "schema/declared.h"
#include "text/fold.h"

namespace cerca::files {
namespace {

using schema::field_named;

// A header such as "Horario" or "Estado" is only a guess, and a column that never parses shows it wrong.
void drop_misfits(const Table& table, const RowReader& reader, const config::Market& market, Time now,
                  Columns& columns, FileReport& report) {
  for (const Field& field : column_fields()) {
    const bool is_optional = field.type == schema::Type::place || &field >= &field_named("price");
    if (!is_optional || !columns[field].column || columns[field].was_chosen) continue;
    std::string first_fault;
    bool fits = false;
    for (std::size_t row = 0; row < table.size() && !fits; ++row) {
      const std::string_view text = reader.cell(row, field).value_or("");
      if (schema::is_blank_text(text)) continue;
      try {
        ProviderUpdate update = reader.read_alone(row, field);
        schema::check({.id = "any", .hours = update.hours, .attributes = update.attributes}, market, now);
        fits = true;
      } catch (const Error& error) {
        // An ambiguous or foreign amount is still an amount: the user must settle it.
        fits = error.code() == "ambiguous_amount" || error.code() == "foreign_currency";
        if (first_fault.empty()) first_fault = fmt::format("{}: {}", text::quote(text), error.what());
      }
    }
    if (fits || first_fault.empty()) continue;
    const std::size_t column = *std::exchange(columns[field], {}).column;
    if (columns.uses(column)) continue;
    report.notices.push_back(
        fmt::format("the column {} was left unused, since none of its values can be read as {} ({})",
                    text::quote(table.header[column]), field.name, first_fault));
  }
}

// A column with that header may describe each listing, and a provider has only one description.
void drop_listings_descriptions(const Table& table, const RowReader& reader, Columns& columns,
                                FileReport& report) {
  Columns::Source& source = columns[field_named("description")];
  if (!source.column || source.was_chosen) return;
  boost::unordered_flat_map<std::string_view, std::string_view> by_id;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const std::string_view text = reader.cell(row, field_named("description")).value_or("");
    if (text.empty() ||
        by_id.emplace(reader.cell(row, field_named("id")).value_or(""), text).first->second == text)
      continue;
    report.notices.push_back(
        fmt::format("the column {} was left unused, since it differs between one provider's rows, as in row "
                    "{}; to title the listings with it, use --map title=COLUMN",
                    text::quote(table.header[*source.column]), table.number(row)));
    source = {};
    return;
  }
}

void settle_columns(const Table& table, Columns& columns, FileReport& report) {
  const auto missing = [&](const Field& field) {
    report.refusal = Error("column_missing", {{"name", field.name}, {"columns", text::joined(table.header)}});
  };
  if (!columns[field_named("lat")] != !columns[field_named("lon")])
    missing(columns[field_named("lat")] ? field_named("lon") : field_named("lat"));
  if (!columns[field_named("id")]) missing(field_named("id"));
  if (columns[field_named("lat")] && !columns[field_named("location")].was_chosen)
    columns[field_named("location")] = {};
  if (columns[field_named("rating")] && !columns[field_named("rating_count")] &&
      !columns[field_named("stars_5")]) {
    report.notices.emplace_back(
        "the file has ratings but not how many each provider has, so each counts as one; add --map "
        "rating_count=COLUMN");
  }
  if (!columns[field_named("rating")] && columns[field_named("rating_count")] &&
      columns[field_named("rating_count")].was_chosen)
    missing(field_named("rating"));
  if (!columns[field_named("rating")]) columns[field_named("rating_count")] = {};

  for (const Field* field : columns.fields()) {
    if (columns[*field].column)
      report.columns.emplace_back(field->path(), table.header[*columns[*field].column]);
  }
  for (const auto& [name, source] : columns.attributes()) {
    if (source.column) report.columns.emplace_back("attributes." + name, table.header[*source.column]);
  }
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    if (!columns.uses(column) && !table.header[column].empty())
      report.unused_columns.push_back(table.header[column]);
  }
}

// "Precio (USD)" and price_usd say what the bare numbers below them are in.
void check_price_header(const Table& table, const Columns& columns, const schema::Currency& currency,
                        FileReport& report) {
  if (!columns[field_named("price")].column) return;
  const std::string& header = table.header[*columns[field_named("price")].column];
  try {
    currency.refuse_if_another(header);
  } catch (const Error&) {
    report.refusal = Error("column_in_foreign_currency", {{"column", header}, {"currency", currency.code()}});
  }
}

struct BadRowsFound {};

void store_rows(Engine& engine, ProviderRows& rows, const FileImportOptions& options, FileReport& report) {
  const auto source = [&, given = 0U]() mutable {
    auto provider = rows.next();
    if (options.on_progress && ++given % 4096 == 0) options.on_progress(rows.share_done());
    if (!provider && report.bad_row_count > 0 && (!options.skip_bad || report.bad_row_count >= report.rows))
      throw BadRowsFound();
    return provider;
  };
  try {
    report.summary = engine.import(
        source, {.mode = options.replace ? ImportOptions::Mode::overwrite : ImportOptions::Mode::guarded,
                 .dry_run = options.dry_run,
                 .on_refused = [&](const Error& error) { rows.refuse_last(error); }});
  } catch (const BadRowsFound&) {
    report.refusal = report.bad_row_count >= report.rows
                         ? Error("every_row_bad")
                         : Error("some_rows_bad", {{"bad", report.bad_row_count}, {"rows", report.rows}});
  }
}

}  // namespace

FileReport import_file(Engine& engine, std::string bytes, const FileImportOptions& options) {
  const config::ConfigPtr config = config::parse(engine.config().json);
  const config::Market& market = config->market;
  const Time now = engine.now();
  const std::vector<Field> declared = schema::fields_of(config->fields);
  const Table table = read_table(
      std::move(bytes), [&](auto cells) { return count_known_headers(cells, options.choices, declared); });
  FileReport report{.format = table.description,
                    .locale = market.locale,
                    .time_zone = market.time_zone.name(),
                    .rows = table.size() + table.unreadable_rows.size(),
                    .header = table.header,
                    .notices = table.notices};
  for (const auto& [row, cause] : table.unreadable_rows) add_bad_row(report, {.row = row, .cause = cause});

  Columns columns(table.header, options.choices, declared);
  const RowReader reader(table, columns, market);
  drop_misfits(table, reader, market, now, columns, report);
  drop_listings_descriptions(table, reader, columns, report);
  settle_columns(table, columns, report);
  check_price_header(table, columns, reader.values().currency(), report);
  if (table.size() == 0) report.refusal = report.rows == 0 ? Error("no_rows") : Error("every_row_bad");
  if (report.refusal) return report;
  const auto is_date = [&](const Field* field) {
    return field->type == schema::Type::time && columns[*field];
  };
  if (std::ranges::any_of(columns.fields(), is_date) && reader.values().dates().relied_on_locale()) {
    report.notices.push_back(fmt::format("dates were read with the {} first, as in {}",
                                         reader.values().dates().locale_is_day_first() ? "day" : "month",
                                         market.locale));
  }

  ProviderRows rows(table, columns, reader, market, now, report);
  store_rows(engine, rows, options, report);
  rows.add_notices();
  std::ranges::stable_sort(report.bad_rows, {}, &BadRow::row);
  return report;
}

}  // namespace cerca::files
