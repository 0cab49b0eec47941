// A provider from a document that was designed for something else.
#include <fmt/format.h>

#include "files/numbers.h"
#include "formats/json_writer.h"
#include "formats/value.h"
#include "google/mapping.h"
#include "text/fold.h"
#include "text/locale.h"

namespace cerca::google {
namespace {

using formats::Value;
using Type = Value::Type;

// A key that has dots of its own is taken whole.
std::optional<Value> at_path(const Value& object, std::string_view path) {
  if (auto whole = object.find(path); whole || !path.contains('.')) return whole;
  const auto parent = object.find(path.substr(0, path.find('.')));
  return parent ? at_path(*parent, path.substr(path.find('.') + 1)) : std::nullopt;
}

std::string as_text(const Value& value) {
  if (value.type() == Type::array || value.type() == Type::object) value.refuse("not_text");
  return value.type() == Type::string ? std::string(value.text()) : value.json();
}

// A list's items, or the one value that stands for them.
std::vector<Value> items_of(const Value& value) {
  if (value.type() != Type::array) return {value};
  std::vector<Value> items;
  value.for_each_item([&](const Value& item) {
    if (!item.is_null()) items.push_back(item);
  });
  return items;
}

std::vector<std::string> as_texts(const Value& value) {
  std::vector<std::string> texts;
  for (const Value& item : items_of(value)) texts.push_back(as_text(item));
  return texts;
}

// Forms often store a number as they got it: as text.
double as_number(const Value& value, const std::function<double(std::string_view)>& read_text) {
  if (value.type() == Type::number) return value.number();
  if (value.type() != Type::string) value.refuse("not_number");
  try {
    return read_text(text::trim(value.text()));
  } catch (const Error& error) {
    throw error.about(value.name()).within("with_value", {{"value", value.text()}});
  }
}

double as_measure(const Value& value) { return as_number(value, files::read_measure); }
double as_coordinate(const Value& value) { return as_number(value, files::read_coordinate); }

bool as_flag(const Value& value) {
  const std::string word =
      value.type() == Type::object || value.type() == Type::array ? "" : text::fold(as_text(value));
  if (word == "true" || word == "1" || word == "si" || word == "yes") return true;
  if (word == "false" || word == "0" || word == "no") return false;
  value.refuse("not_yes_or_no");
}

Place as_place(const Value& value) {
  // The last is a Firebase client's GeoPoint that went through JSON.
  for (const auto& [lat, lon] :
       {std::pair{"latitude", "longitude"}, {"lat", "lng"}, {"lat", "lon"}, {"_latitude", "_longitude"}}) {
    if (value.find(lat) && value.find(lon))
      return {as_coordinate(*value.find(lat)), as_coordinate(*value.find(lon))};
  }
  value.refuse("not_geopoint");
}

Stars as_stars(const Value& value) {
  Stars stars{};
  if (value.type() == Type::object) {
    value.for_each_field([&](const Value& count) {
      const std::string_view star = count.name();
      if (star.size() != 1 || star < "1" || star > "5") value.refuse("bad_star_keys");
      stars[static_cast<std::size_t>(star[0] - '1')] = as_measure(count);
    });
    return stars;
  }
  const std::vector<Value> counts = items_of(value);
  if (counts.size() != stars.size()) value.refuse("not_five_counts");
  std::ranges::transform(counts, stars.begin(), as_measure);
  return stars;
}

// A document, or one of its listings. Null, blank text and NaN are the same as no field.
class Fields {
 public:
  Fields(const Mapping::Sources& sources, const Value& object) : sources_(sources), object_(object) {}

  // `convert`'s refusals come to name `field`.
  template <class Convert>
  auto get(std::string_view field, const Convert& convert) const
      -> std::optional<std::invoke_result_t<Convert, const Value&>> {
    const auto value = find(field);
    if (!value) return std::nullopt;
    try {
      return convert(*value);
    } catch (const Error& error) {
      throw error.about(field);
    }
  }

  // A test is answered even if the field is missing.
  std::optional<bool> test(std::string_view field) const {
    const auto source = sources_.find(field);
    if (source == sources_.end() || source->second.folded_values.empty()) return std::nullopt;
    const auto is_listed = [&](const Value& value) {
      return value.type() != Type::object && value.type() != Type::array &&
             std::ranges::contains(source->second.folded_values, text::fold(as_text(value)));
    };
    const auto value = find(field);
    return (value && std::ranges::any_of(items_of(*value), is_listed)) != source->second.is_negated;
  }

  std::optional<bool> flag(std::string_view field) const {
    return test(field).or_else([&] { return get(field, as_flag); });
  }

  std::optional<Place> place(const std::string& prefix) const {
    const auto lat = get(prefix + "lat", as_coordinate);
    const auto lon = get(prefix + "lon", as_coordinate);
    // A field of this name is often an address.
    const auto location = find(prefix + "location");
    if (lat && lon && (!location || location->type() != Type::object)) return Place{*lat, *lon};
    if (location || (!lat && !lon)) return get(prefix + "location", as_place);
    throw Error("half_a_place", {{"field", prefix + (lat ? "lon" : "lat")}});
  }

  std::optional<Value> find(std::string_view field) const {
    const auto source = sources_.find(field);
    const auto value = source == sources_.end() ? std::nullopt : at_path(object_, source->second.path);
    const bool is_blank = value && value->type() == Type::string &&
                          (text::trim(value->text()).empty() || value->text() == "NaN");
    return is_blank ? std::nullopt : value;
  }

 private:
  const Mapping::Sources& sources_;
  Value object_;
};

class Reader {
 public:
  Reader(const Mapping::Sources& sources, std::string_view json, const config::Market& market)
      : sources_(sources), document_(sources, Value::parse_json(json)), market_(market) {}

  ProviderUpdate provider() const {
    const auto as_share = [](const Value& value) {
      return value.type() == Type::boolean ? static_cast<double>(value.boolean()) : as_measure(value);
    };
    ProviderUpdate update{.name = document_.get("name", as_text),
                          .place = document_.place(""),
                          .neighborhood = document_.get("neighborhood", as_text),
                          .listings = listings(),
                          .stars = stars(),
                          .availability = document_.test("availability"),
                          .hours = document_.get("hours", as_text),
                          .active = document_.flag("active"),
                          .tags = document_.get("tags", as_texts),
                          .attributes = attributes()};
    if (!update.availability) update.availability = document_.get("availability", as_share);
    if (const auto time = document_.get("last_active", [&](const Value& value) { return as_time(value); }))
      update.last_active.emplace(time);
    for (const auto& [field, change] : {std::pair{"service_radius_km", &update.service_radius_km},
                                        {"response_minutes", &update.response_minutes},
                                        {"completion_rate", &update.completion_rate}}) {
      if (const auto number = document_.get(field, as_measure)) change->emplace(number);
    }
    return update;
  }

 private:
  std::optional<double> amount(const Fields& fields, std::string_view field, bool is_count) const {
    return fields.get(field, [&](const Value& value) {
      return as_number(value, [&](std::string_view written) {
        files::AmountStyle style(
            text::decimal_mark(market_.locale), is_count, false,
            is_count ? std::nullopt : std::optional(files::Currency(market_.currency, market_.locale)));
        style.observe(written);
        return style.read(written);
      });
    });
  }

  Time as_time(const Value& value) const {
    if (value.type() == Type::number) {
      // As milliseconds, anything below this is before 1974; as seconds, anything above is after 5000.
      constexpr double kLeastMilliseconds = 1e11;
      const double since_1970 = std::clamp(value.number(), -1e15, 1e15);
      return Time(std::chrono::milliseconds(static_cast<std::int64_t>(
          std::abs(since_1970) < kLeastMilliseconds ? since_1970 * 1000 : since_1970)));
    }
    const auto written = value.type() == Type::string ? text::parse_iso_time(value.text()) : std::nullopt;
    if (!written) value.refuse("not_date");
    return market_.time_zone.to_utc(*written);
  }

  std::optional<Stars> stars() const {
    if (const auto counts = document_.get("stars", as_stars)) return counts;
    const auto rating = document_.get("rating", as_measure);
    const auto count = amount(document_, "rating_count", true);
    if (!rating && !count) return std::nullopt;
    if (!count && *rating != 0) throw Error("rating_needs_count", {{"field", "rating_count"}});
    if (!rating && *count != 0) throw Error("count_needs_rating", {{"field", "rating"}});
    return stars_from_mean(rating.value_or(0), count.value_or(0));
  }

  std::optional<std::string> attributes() const {
    bool has_any = false;
    std::string picked = formats::to_json([&](formats::JsonWriter& out) {
      for (const auto& [field, source] : sources_) {
        const auto value = field.starts_with("attributes.") ? document_.find(field) : std::nullopt;
        if (value) out.escaped_key(field.substr(field.find('.') + 1)).value(formats::Raw{value->json()});
        has_any = has_any || value;
      }
    });
    if (has_any) return picked;
    return document_.get("attributes", [](const Value& value) { return value.json(); });
  }

  // One for each category, or for each subcategory of the one category.
  void add_listings(const Fields& fields, const std::vector<std::string>& categories,
                    std::vector<std::string> subcategories, std::optional<Place> place,
                    std::vector<ListingUpdate>& all) const {
    if (categories.empty()) throw Error("required_in_listing", {{"field", "category"}});
    if (categories.size() > 1 && !subcategories.empty())
      throw Error("ambiguous_subcategory", {{"field", "subcategory"}});
    if (subcategories.empty()) subcategories.emplace_back();
    ListingUpdate listing{.public_place = fields.flag("public_place")};
    listing.price.emplace(amount(fields, "price", false));
    listing.place.emplace(place);
    for (const std::string& category : categories) {
      for (const std::string& subcategory : subcategories) {
        listing.category = category;
        listing.subcategory = subcategory;
        all.push_back(listing);
      }
    }
  }

  std::optional<std::vector<ListingUpdate>> listings() const {
    const auto texts = [](const Fields& fields, std::string_view field) {
      return fields.get(field, as_texts).value_or(std::vector<std::string>());
    };
    std::vector<ListingUpdate> all;
    const std::vector<std::string> shared = texts(document_, "category");
    const auto items = document_.find("listings");
    if (!items) {
      if (shared.empty()) return std::nullopt;
      add_listings(document_, shared, texts(document_, "subcategory"), std::nullopt, all);
      return all;
    }
    for (const Value& item : items_of(*items)) {
      if (item.type() == Type::object) {
        const Fields fields(sources_, item);
        const std::vector<std::string> own = texts(fields, "category");
        add_listings(fields, own.empty() ? shared : own, texts(fields, "subcategory"),
                     fields.place("listing_"), all);
      } else if (shared.empty()) {
        add_listings(document_, {as_text(item)}, {}, std::nullopt, all);
      } else {
        add_listings(document_, shared, {as_text(item)}, std::nullopt, all);
      }
    }
    return all;
  }

  const Mapping::Sources& sources_;
  Fields document_;
  const config::Market& market_;
};

}  // namespace

ProviderUpdate Mapping::read(std::string_view json, const config::Market& market) const {
  return Reader(sources_, json, market).provider();
}

bool Mapping::says_inactive(std::string_view json) const {
  try {
    return Fields(sources_, Value::parse_json(json)).flag("active") == false;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace cerca::google
