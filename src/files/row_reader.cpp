#include "files/row_reader.h"

#include <algorithm>

#include "formats/json_writer.h"
#include "formats/value.h"
#include "text/fold.h"
#include "text/locale.h"

namespace cerca::files {
namespace {

using enum Field;

bool is_star(Field field) { return field >= stars_1 && field <= stars_5; }
bool is_count(Field field) { return is_star(field) || field == rating_count; }
bool is_amount(Field field) { return is_count(field) || field == price || field == response_minutes; }
bool is_text(Field field) {
  return field == id || field == name || field == neighborhood || field == category || field == subcategory;
}

bool is_among(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, text::fold(text));
}

// As databases, R and pandas write it. Unlike a blank of any spelling, it counts in a column of names too.
bool is_null_marker(std::string_view text) {
  constexpr std::string_view kMarkers[] = {"NULL", "null", "\\N", "NA", "N/A", "NaN", "nan", "None"};
  return text.size() <= 4 && std::ranges::contains(kMarkers, text);
}

// A cell of a CSV file, without what was put around it for a spreadsheet's sake: '=1 and ="007".
std::string_view as_meant(std::string_view text) {
  if (text.starts_with('\'') && needs_apostrophe(text)) return text.substr(1);
  if (text.starts_with("=\"") && text.find('"', 2) == text.size() - 1) return text.substr(2, text.size() - 3);
  return is_null_marker(text) ? "" : text;
}

void refuse_if_formula_failed(std::string_view text) {
  if (text.starts_with('#') && is_among(text, {"#n/a", "#n/d", "#ref!", "#¡ref!", "#value!", "#¡valor!",
                                               "#name?", "#¿nombre?", "#div/0!", "#¡div/0!", "#error!"}))
    throw Error("failed_formula");
}

std::string_view without_unit(std::string_view text, std::initializer_list<std::string_view> spellings) {
  const std::size_t unit = text.find_last_of("0123456789") + 1;
  return unit < text.size() && is_among(text.substr(unit), spellings) ? text.substr(0, unit) : text;
}

bool read_flag(std::string_view text) {
  if (is_among(text, {"true", "t", "yes", "y", "si", "s", "1", "1.0", "x", "verdadero", "activo", "activa",
                      "active", "disponible", "on"}))
    return true;
  if (is_among(text, {"false", "f", "no", "n", "0", "0.0", "falso", "inactivo", "inactiva", "inactive",
                      "no disponible", "off"}))
    return false;
  throw Error("not_yes_or_no");
}

// 1.23457E+17: the digits that told this id from its neighbours are gone.
void refuse_if_rounded(std::string_view id_text) {
  const std::size_t exponent = std::min(id_text.find("E+"), id_text.find("e+"));
  if (exponent != std::string_view::npos && id_text.find_first_of(".,") == 1 &&
      id_text.find_first_not_of("0123456789.,") == exponent) {
    throw Error("rounded_id");
  }
}

// Also as JSON, Python and PostgreSQL print a list: ["a","b"], ['a', 'b'] and {a,b}.
std::vector<std::string> read_tags(std::string_view text) {
  if (text.starts_with("[\"")) return formats::Value::parse_json(text).texts();
  const bool is_list = is_between(text, '[', ']') || is_between(text, '{', '}');
  std::vector<std::string> tags;
  for (const std::string_view tag : text::split(is_list ? inside(text) : text, ",;|"))
    tags.emplace_back(is_list && (is_between(tag, '\'', '\'') || is_between(tag, '"', '"')) ? inside(tag)
                                                                                            : tag);
  return tags;
}

Place read_location(std::string_view text) {
  if (is_between(text, '(', ')')) text = inside(text);
  const auto parts = text::split(text, text.contains(';') ? ";" : text.contains('.') ? ", " : " ");
  if (parts.size() != 2) throw Error("not_place");
  return {read_coordinate(parts[0].substr(0, parts[0].find_last_not_of(',') + 1)), read_coordinate(parts[1])};
}

std::optional<Place> both(Field lat_field, std::optional<double> latitude, Field lon_field,
                          std::optional<double> longitude) {
  if (latitude.has_value() != longitude.has_value())
    throw Error("empty", {{"field", name_of(latitude ? lon_field : lat_field)}});
  return latitude ? std::optional(Place{*latitude, *longitude}) : std::nullopt;
}

}  // namespace

bool is_blank(std::string_view text) {
  if (text.empty()) return true;
  if (text.size() > 8 || text::is_digit(text.back())) return false;
  return is_among(text, {"-", "--", "–", "—", "na", "n/a", "#n/a", "n/d", "#n/d", "nd", "nan", "null", "none",
                         "\\n", "sin dato", "$ -", "$-"});
}

bool needs_apostrophe(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos &&
         (std::string_view("=+-@").contains(text[first]) || is_null_marker(text.substr(first)));
}

struct RowReader::Draft {
  ProviderUpdate update;
  ListingUpdate listing;
  std::array<bool, kFieldCount> has{};
  std::array<std::optional<double>, kFieldCount> numbers;

  bool given(Field field) const { return has[static_cast<std::size_t>(field)]; }
  std::optional<double>& operator[](Field field) { return numbers[static_cast<std::size_t>(field)]; }

  std::optional<Stars> stars(bool file_has_counts) {
    auto& self = *this;
    const bool has_counts = self[stars_1] || self[stars_2] || self[stars_3] || self[stars_4] || self[stars_5];
    if (has_counts || (given(stars_5) && !given(rating))) {
      return Stars{self[stars_1].value_or(0), self[stars_2].value_or(0), self[stars_3].value_or(0),
                   self[stars_4].value_or(0), self[stars_5].value_or(0)};
    }
    if (!given(rating)) return std::nullopt;
    const double mean = self[rating].value_or(0);
    if (mean != 0 && file_has_counts && self[rating_count].value_or(0) == 0)
      throw Error("rating_count_zero", {{"field", "rating_count"}});
    return stars_from_mean(mean, self[rating_count].value_or(mean == 0 ? 0 : 1));
  }
};

RowReader::RowReader(const Table& table, const Columns& columns, const config::Market& market)
    : table_(table),
      columns_(columns),
      currency_(market.currency, market.locale),
      dates_(market, table.day_zero) {
  const char decimal_mark = text::decimal_mark(market.locale);
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    const auto field = static_cast<Field>(i);
    amounts_.emplace_back(decimal_mark, is_count(field), table.format == Table::Format::xlsx,
                          field == price ? std::optional(currency_) : std::nullopt);
  }
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (const Field field :
         {price, stars_1, stars_2, stars_3, stars_4, stars_5, rating_count, response_minutes}) {
      if (const auto text = cell(row, field)) amounts_[static_cast<std::size_t>(field)].observe(*text);
    }
    if (const auto text = cell(row, last_active)) dates_.observe(*text);
  }
}

std::optional<std::string_view> RowReader::cell(std::size_t row, const Columns::Source& source) const {
  if (!source.column) return source.constant;
  const auto text = table_.cell(row, *source.column);
  return text && table_.format == Table::Format::delimited ? as_meant(*text) : text;
}

void RowReader::take_value(Field field, std::string_view text, Draft& draft) const {
  ProviderUpdate& update = draft.update;
  const bool is_empty = text.empty();
  if (table_.format != Table::Format::json) refuse_if_formula_failed(text);
  if (is_text(field) && (text.starts_with('[') || text.starts_with('{')) &&
      std::ranges::contains(table_.nested_columns, columns_[field].column))
    throw Error("nested_text");
  switch (field) {
    case id:
      update.id = text;
      if (table_.format != Table::Format::json) refuse_if_rounded(text);
      return;
    case name: update.name.emplace(text); return;
    case neighborhood: update.neighborhood.emplace(text); return;
    case category: draft.listing.category.emplace(text); return;
    case subcategory: draft.listing.subcategory.emplace(text); return;
    case hours: update.hours.emplace(text); return;
    case attributes: update.attributes.emplace(text); return;
    case tags: update.tags = read_tags(text); return;
    case public_place: draft.listing.public_place = !is_empty && read_flag(text); return;
    case last_active:
      update.last_active.emplace(is_empty ? std::nullopt : std::optional(dates_.read(text)));
      return;
    default: break;
  }
  if (is_empty) return;
  if (field == active) {
    update.active = read_flag(text);
  } else if (field == location) {
    update.place = read_location(text);
  } else if (field == version) {
    update.version =
        formats::Value::untyped("it", text.ends_with(".0") ? text.substr(0, text.size() - 2) : text)
            .integer();
  } else if (field == lat || field == lon || field == listing_lat || field == listing_lon) {
    draft[field] = read_coordinate(text);
  } else if (field == availability && text.find_first_of("0123456789") == std::string_view::npos) {
    draft[field] = read_flag(text) ? 1 : 0;
  } else if (field == Field::currency) {
    currency_.refuse_if_another(text);
    if (!currency_.is_named_by(text)) throw Error("not_currency");
  } else if (field == service_radius_km) {
    draft[field] = read_measure(without_unit(text, {"km"}));
  } else if (field == response_minutes) {
    draft[field] = amounts_[static_cast<std::size_t>(field)].read(
        without_unit(text, {"min", "min.", "mins", "minutos", "minutes"}));
  } else {
    draft[field] =
        is_amount(field) ? amounts_[static_cast<std::size_t>(field)].read(text) : read_measure(text);
  }
}

void RowReader::take(Field field, std::string_view text, Draft& draft) const {
  draft.has[static_cast<std::size_t>(field)] = true;
  try {
    take_value(field, !is_text(field) && field != tags && is_blank(text) ? "" : text, draft);
  } catch (const Error& error) {
    throw error.about(name_of(field));
  }
}

ProviderUpdate RowReader::finish(std::size_t row, Draft& draft) const {
  ProviderUpdate& update = draft.update;
  if (const auto place = both(lat, draft[lat], lon, draft[lon])) update.place = place;
  if (!update.place && (draft.given(lat) || draft.given(location)))
    throw Error("empty", {{"field", draft.given(lat) ? "lat" : "location"}});
  update.stars = draft.stars(static_cast<bool>(columns_[rating_count]));
  update.availability = draft[availability];
  if (draft.given(service_radius_km)) update.service_radius_km.emplace(draft[service_radius_km]);
  if (draft.given(response_minutes)) update.response_minutes.emplace(draft[response_minutes]);
  if (draft.given(completion_rate)) update.completion_rate.emplace(draft[completion_rate]);
  const auto is_given = [&](const auto& attribute) { return cell(row, attribute.second).has_value(); };
  if (std::ranges::any_of(columns_.attributes(), is_given)) {
    update.attributes = formats::to_json([&](formats::JsonWriter& out) {
      for (const auto& [key, source] : columns_.attributes()) {
        if (const auto text = cell(row, source); text && !text->empty()) out.escaped_key(key).value(*text);
      }
    });
  }

  ListingUpdate& listing = draft.listing;
  if (draft.given(price)) listing.price.emplace(draft[price]);
  if (draft.given(listing_lat) || (update.place && listing.category))
    listing.place.emplace(both(listing_lat, draft[listing_lat], listing_lon, draft[listing_lon]));
  if (listing.category || listing.subcategory || listing.price || listing.public_place)
    update.listings.emplace().push_back(std::move(listing));
  return std::move(update);
}

ProviderUpdate RowReader::read(std::size_t row) const {
  Draft draft;
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    if (const auto text = cell(row, static_cast<Field>(i))) take(static_cast<Field>(i), *text, draft);
  }
  return finish(row, draft);
}

ProviderUpdate RowReader::read_alone(std::size_t row, Field field) const {
  Draft draft;
  take(field, cell(row, field).value_or(""), draft);
  return std::move(draft.update);
}

}  // namespace cerca::files
