#include "schema/check.h"

#include "hours/schedule.h"
#include "json/value.h"
#include "schema/fields.h"
#include "text/fold.h"

namespace cerca::schema {
namespace {

// One overload for each type that a member can have.
struct Checker {
  const config::Market& market;
  Time now;

  template <Scope kScope>
  void check_changes(const auto& update) const {
    for_each_member<kScope>([&](const Field& field, auto member) { check(field, update.*member.change); });
  }

  template <class T>
  void check(const Field& field, const std::optional<T>& value) const {
    if (value) check(field, *value);
  }

  static void check(const Field& /*field*/, bool /*value*/) {}

  static void check(const Field& field, double value) {
    if (value == 0 && !field.zero_error.empty()) throw Error(field.zero_error).about(field.name);
    text::check_range(field.name, value, field.least, field.most);
  }

  static void check(const Field& field, const Stars& stars) {
    for (const double count : stars) check(field, count);
  }

  void check(const Field& field, Time time) const { text::check_past_time(field.name, time, now); }

  static void check(const Field& field, const std::string& value) {
    const bool is_blank = text::trim(value).empty();
    if (is_blank && field.is_required) throw Error("required", {{"field", field.name}});
    text::check_text(field.name, value, field.most_bytes);
    if (field.type == Type::hours && !is_blank) hours::parse_schedule(value);
    if (field.type == Type::json_object && !value.empty()) check_json_object(field, value);
  }

  static void check_json_object(const Field& field, const std::string& value) {
    if (!value.starts_with('{')) throw Error("not_json_object", {{"field", field.name}});
    check_json(field, value);
  }

  // By the parser that will read it for each search.
  static void check_json(const Field& field, const std::string& value) {
    try {
      json::Value::parse_json(value);
    } catch (const Error& error) {
      throw error.within("in_json_object").about(field.name);
    }
  }

  void check(const Field& /*field*/, Place place) const {
    text::check_place(place);
    if (place == Place{0, 0}) throw Error("place_is_zero", {{"field", "lat"}});
    if (!market.area || market.area->contains(place)) return;
    const bool is_swapped = market.area->contains({place.lon, place.lat});
    throw Error(is_swapped ? "place_looks_swapped" : "place_outside_market",
                {{"field", "lat"}, {"lat", place.lat}, {"lon", place.lon}});
  }

  void check(const Field& /*field*/, const ListingUpdate& listing) const {
    check_changes<Scope::listing>(listing);
    if (listing.id && !listing.id->empty()) text::check_id("listing_id", *listing.id);
  }

  template <class T>
  void check(const Field& field, const std::vector<T>& items) const {
    check_count(field, items.size());
    for (const T& item : items) check(field, item);
  }
};

}  // namespace

void check_count(const Field& list, std::size_t items) {
  if (items > list.most_items)
    throw Error("too_many_values", {{"field", list.name}, {"count", items}, {"limit", list.most_items}});
}

void check(const ProviderUpdate& update, const config::Market& market, Time now) {
  text::check_id("id", update.id);
  Checker{market, now}.check_changes<Scope::provider>(update);
  for (const auto& [key, json] : update.attribute_changes) {
    text::check_text("attributes", key, text::kMaxNameBytes);
    if (!json.empty()) Checker::check_json(field_named("attributes"), json);
  }
  if (update.version && *update.version < 0) throw Error("negative", {{"field", "version"}});
}

}  // namespace cerca::schema

void cerca::check_rating(const Rating& rating) {
  text::check_id("id", rating.id);
  text::check_id("provider_id", rating.provider_id);
  text::check_range("stars", rating.stars, 1, 5);
  text::check_text("search_id", rating.search_id, text::kMaxNameBytes);
  text::check_text("user_id", rating.user_id, text::kMaxNameBytes);
}
