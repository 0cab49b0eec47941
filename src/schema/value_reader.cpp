#include "schema/value_reader.h"

#include <algorithm>

#include "text/fold.h"
#include "text/locale.h"

namespace cerca::schema {
namespace {

using json::Value;

bool is_among(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, text::fold(text));
}

bool read_yes_or_no(std::string_view text) {
  if (is_among(text, {"true", "t", "yes", "y", "si", "s", "1", "1.0", "x", "verdadero", "activo", "activa",
                      "active", "disponible", "on"}))
    return true;
  if (is_among(text, {"false", "f", "no", "n", "0", "0.0", "falso", "inactivo", "inactiva", "inactive",
                      "no disponible", "off"}))
    return false;
  throw Error("not_yes_or_no");
}

// A number or a boolean stands for the text that it is written with.
std::string scalar_text(const Value& value) {
  if (value.is_nested()) throw Error("nested_text");
  return value.is_text() ? std::string(value.text()) : value.json();
}

std::string_view without_unit(std::string_view text, std::string_view units) {
  const std::size_t unit = text.find_last_of("0123456789") + 1;
  const bool has_unit = !units.empty() && unit < text.size() &&
                        std::ranges::contains(text::split(units, " "), text::fold(text.substr(unit)));
  return has_unit ? text.substr(0, unit) : text;
}

// Also as JSON, Python and PostgreSQL print a list: ["a","b"], ['a', 'b'] and {a,b}.
std::vector<std::string> read_list(std::string_view text) {
  using text::inside;
  using text::is_between;
  if (text.starts_with("[\"")) return Value::parse_texts(text);
  const bool is_printed = is_between(text, '[', ']') || is_between(text, '{', '}');
  std::vector<std::string> items;
  for (const std::string_view item : text::split(is_printed ? inside(text) : text, ",;|")) {
    const bool is_quoted = is_printed && (is_between(item, '\'', '\'') || is_between(item, '"', '"'));
    items.emplace_back(is_quoted ? inside(item) : item);
  }
  return items;
}

Place read_written_place(std::string_view text) {
  if (text::is_between(text, '(', ')')) text = text::inside(text);
  const auto parts = text::split(text, text.contains(';') ? ";" : text.contains('.') ? ", " : " ");
  if (parts.size() != 2) throw Error("not_place");
  return {read_coordinate(parts[0].substr(0, parts[0].find_last_not_of(',') + 1)), read_coordinate(parts[1])};
}

bool is_amount(const Field& field) {
  return field.notation != Notation::measure && field.notation != Notation::share;
}

}  // namespace

bool is_blank_text(std::string_view text) {
  if (text.empty()) return true;
  if (text.size() > 8 || text::is_digit(text.back())) return false;
  return is_among(text, {"", "-", "--", "–", "—", "na", "n/a", "#n/a", "n/d", "#n/d", "nd", "nan", "null",
                         "none", "\\n", "sin dato", "$ -", "$-"});
}

ValueReader::ValueReader(const config::Market& market, FileHabits habits)
    : written_(Styles{Currency(market.currency, market.locale), DateStyle(market, habits.day_zero)}) {
  const char decimal_mark = text::decimal_mark(market.locale);
  const auto add_style = [&](Notation notation) {
    written_->amounts.emplace_back(decimal_mark, notation == Notation::count, habits.is_workbook,
                                   notation == Notation::money ? std::optional(currency()) : std::nullopt);
  };
  for (const Field& field : kFields) add_style(field.notation);
  for (std::size_t i = 0; i < config::kMaxDeclaredFields; ++i) add_style(Notation::money);
}

bool ValueReader::needs_column(const Field& field) { return is_amount(field) || field.type == Type::time; }

void ValueReader::observe(const Field& field, std::string_view text) {
  field.type == Type::time ? written_->dates.observe(text) : written_->amounts[index_of(field)].observe(text);
}

bool ValueReader::is_blank(const Field& field, const Value& value) const {
  if (value.is_null()) return true;
  if (!written_) return false;
  // Apps often start a time at 0 or -1.
  if (field.type == Type::time && value.type() == Value::Type::number) return value.number() <= 0;
  return !takes_any_text(field.type) && value.is_text() && is_blank_text(value.text());
}

void ValueReader::read(const Field& /*field*/, const Value& value, bool& into) const {
  if (value.is_nested()) throw Error("not_yes_or_no");
  into = value.type() == Value::Type::boolean ? value.boolean() : read_yes_or_no(scalar_text(value));
}

void ValueReader::read(const Field& field, const Value& value, double& into) const {
  if (!written_ || value.type() == Value::Type::number) {
    into = value.number();
  } else if (field.notation == Notation::share && std::ranges::none_of(scalar_text(value), text::is_digit)) {
    into = read_yes_or_no(scalar_text(value)) ? 1 : 0;
  } else {
    if (!value.is_text()) throw Error("unreadable_number");
    into = read_written_number(field, text::trim(value.text()));
  }
}

double ValueReader::read_written_number(const Field& field, std::string_view text) const {
  if (field.type == Type::latitude || field.type == Type::longitude || field.type == Type::place)
    return read_coordinate(text);
  text = without_unit(text, field.units);
  return is_amount(field) ? written_->amounts[index_of(field)].read(text) : read_measure(text);
}

void ValueReader::read(const Field& /*field*/, const Value& value, std::int64_t& into) const {
  if (!written_ || !value.is_text()) {
    into = value.integer();
    return;
  }
  // As pandas writes a column of whole numbers that has gaps.
  const std::string_view digits = value.text();
  into = Value::untyped("", digits.ends_with(".0") ? digits.substr(0, digits.size() - 2) : digits).integer();
}

void ValueReader::read(const Field& /*field*/, const Value& value, Time& into) const {
  if (!written_) {
    into = value.time();
  } else if (value.type() == Value::Type::number) {
    into = dates().read(value.number());
  } else {
    if (!value.is_text()) throw Error("not_date");
    into = dates().read(text::trim(value.text()));
  }
}

void ValueReader::read(const Field& field, const Value& value, std::string& into) const {
  if (field.type == Type::json_object) {
    into = written_ && value.is_text() ? std::string(value.text()) : value.json();
  } else {
    into = written_ ? scalar_text(value) : value.text();
  }
}

void ValueReader::read(const Field& /*field*/, const Value& value, std::vector<std::string>& into) const {
  if (!written_) {
    into = value.texts();
  } else if (value.type() == Value::Type::array) {
    value.for_each_item([&](const Value& item) {
      if (!item.is_null()) into.push_back(scalar_text(item));
    });
  } else {
    if (value.is_nested()) throw Error("not_list_of_texts");
    into = read_list(scalar_text(value));
  }
}

void ValueReader::read(const Field& field, const Value& value, Place& into) const {
  if (!value.is_nested()) {
    into = read_written_place(text::trim(scalar_text(value)));
    return;
  }
  // The last is a Firebase client's GeoPoint that went through JSON.
  for (const auto& [lat_key, lon_key] :
       {std::pair{"latitude", "longitude"}, {"lat", "lng"}, {"lat", "lon"}, {"_latitude", "_longitude"}}) {
    const std::optional<Value> lat = value.find(lat_key);
    const std::optional<Value> lon = value.find(lon_key);
    if (!lat || !lon) continue;
    read(field, *lat, into.lat);
    return read(field, *lon, into.lon);
  }
  throw Error("not_geopoint");
}

void ValueReader::read(const Field& field, const Value& value, Stars& into) const {
  if (written_ && value.type() == Value::Type::object) {
    return value.for_each_field([&](const Value& count) {
      const std::string_view stars = count.name();
      if (stars.size() != 1 || stars < "1" || stars > "5") throw Error("bad_star_keys");
      read(field, count, into[static_cast<std::size_t>(stars[0] - '1')]);
    });
  }
  std::vector<double> counts;
  if (value.type() == Value::Type::array)
    value.for_each_item([&](const Value& count) { read(field, count, counts.emplace_back()); });
  if (counts.size() != into.size()) throw Error("not_five_counts");
  std::ranges::copy(counts, into.begin());
}

}  // namespace cerca::schema
