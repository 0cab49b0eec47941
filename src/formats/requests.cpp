#include "formats/requests.h"

#include "formats/fields.h"
#include "formats/names.h"

namespace cerca::formats {
namespace {

ListingUpdate read_listing(const Value& object) {
  ListingUpdate listing;
  PlaceFields place;
  read_object(object, Field{"category", listing.category}, Field{"subcategory", listing.subcategory},
              Clearable{"price", listing.price}, Field{"lat", place.lat}, Field{"lon", place.lon},
              Field{"public_place", listing.public_place});
  listing.place.emplace(place.optional());
  return listing;
}

Stars read_stars(const Value& list) {
  std::vector<double> counts;
  list.for_each_item([&](const Value& count) { counts.push_back(count.number()); });
  if (counts.size() != 5) list.refuse("not_five_counts");
  return {counts[0], counts[1], counts[2], counts[3], counts[4]};
}

}  // namespace

SearchRequest read_search(const Value& object) {
  SearchRequest r;
  PlaceFields place;
  read_object(object, Field{"lat", place.lat}, Field{"lon", place.lon}, Field{"category", r.category},
              Field{"subcategory", r.subcategory}, Field{"radius_km", r.radius_km},
              Field{"sort", [&](const Value& value) { r.sort = kSortNames.parse(value.text(), "sort"); }},
              Field{"limit", r.limit}, Field{"at", r.at}, Field{"q", r.text}, Field{"user_id", r.user_id},
              Field{"cursor", r.cursor}, Field{"widen", r.widen}, Field{"strict", r.strict},
              Field{"min_rating", r.min_rating}, Field{"min_price", r.min_price},
              Field{"max_price", r.max_price}, Field{"tags", r.tags}, Field{"available", r.available},
              Field{"exclude", r.exclude}, Field{"neighborhood", r.neighborhood}, Field{"explain", r.explain},
              Field{"facets", r.facets}, Field{"coordinates", r.coordinates}, Field{"log", r.log},
              Field{"preview", [&](const Value& patch) {
                      r.preview = patch.type() == Value::Type::untyped ? patch.text() : patch.json();
                    }});
  r.near = place.required();
  return r;
}

SuggestRequest read_suggest(const Value& object) {
  SuggestRequest r;
  PlaceFields place;
  read_object(object, Field{"lat", place.lat}, Field{"lon", place.lon}, Field{"q", r.prefix},
              Field{"radius_km", r.radius_km}, Field{"limit", r.limit});
  r.near = place.required();
  return r;
}

PriceRequest read_price(const Value& object) {
  PriceRequest r;
  PlaceFields place;
  read_object(object, Field{"category", r.category}, Field{"subcategory", r.subcategory},
              Field{"lat", place.lat}, Field{"lon", place.lon}, Field{"radius_km", r.radius_km},
              Field{"histogram", r.histogram});
  r.near = place.optional();
  return r;
}

ProviderUpdate read_provider(const Value& object) {
  ProviderUpdate p;
  PlaceFields place;
  std::optional<double> rating;
  std::optional<double> count;
  const auto listings = [&](const Value& list) {
    p.listings.emplace();
    list.for_each_item([&](const Value& item) { p.listings->push_back(read_listing(item)); });
  };
  // Null clears attributes, as it does the other fields.
  struct {
    std::string_view name;
    Change<std::string>& change;
    void take(const Value& value) const { change = value.is_null() ? "" : value.json(); }
  } const attributes{"attributes", p.attributes};
  read_object(
      object, Field{"id", p.id}, Clearable{"last_active", p.last_active},
      Clearable{"availability", p.availability, 1.0}, Field{"lat", place.lat}, Field{"lon", place.lon},
      Clearable{"name", p.name}, Clearable{"neighborhood", p.neighborhood}, Field{"listings", listings},
      Field{"stars", [&](const Value& list) { p.stars = read_stars(list); }}, Field{"rating", rating},
      Field{"rating_count", count}, Clearable{"hours", p.hours},
      Clearable{"service_radius_km", p.service_radius_km}, Clearable{"active", p.active, true},
      Clearable{"response_minutes", p.response_minutes}, Clearable{"completion_rate", p.completion_rate},
      Clearable{"tags", p.tags}, attributes, Field{"version", p.version});
  p.place = place.optional();
  if (!p.stars && (rating || count)) {
    if (!count) throw Error("rating_needs_count", {{"field", "rating_count"}});
    if (!rating && *count != 0) throw Error("count_needs_rating", {{"field", "rating"}});
    p.stars = stars_from_mean(rating.value_or(0), *count);
  }
  return p;
}

Rating read_rating(const Value& object) {
  Rating r;
  read_object(object, Field{"id", r.id}, Field{"provider_id", r.provider_id}, Field{"stars", r.stars},
              Field{"search_id", r.search_id}, Field{"user_id", r.user_id});
  return r;
}

}  // namespace cerca::formats
