#include "engine/provider_check.h"

#include <fmt/format.h>

#include "hours/schedule.h"
#include "text/check.h"
#include "text/fold.h"

namespace cerca::engine {
namespace {

using text::check_range;
using text::check_text;
using text::kMaxNameBytes;

void check_provider_place(Place place, const config::Market& market) {
  text::check_place(place);
  if (place == Place{0, 0}) throw Error("place_is_zero", {{"field", "lat"}});
  if (!market.area || market.area->contains(place)) return;
  const bool is_swapped = market.area->contains({place.lon, place.lat});
  throw Error(is_swapped ? "place_looks_swapped" : "place_outside_market",
              {{"field", "lat"}, {"lat", place.lat}, {"lon", place.lon}});
}

void check_listing(const ListingUpdate& listing, const config::Market& market) {
  if (listing.category) {
    if (text::trim(*listing.category).empty()) throw Error("required", {{"field", "category"}});
    check_text("category", *listing.category, kMaxNameBytes);
  }
  if (listing.subcategory) check_text("subcategory", *listing.subcategory, kMaxNameBytes);
  if (listing.price && *listing.price) check_range("price", **listing.price, 0, text::kMaxPrice);
  if (listing.place && *listing.place) check_provider_place(**listing.place, market);
}

void check_count(const std::string& field, std::size_t count, std::size_t most) {
  if (count > most) throw Error("too_many_values", {{"field", field}, {"count", count}, {"limit", most}});
}

}  // namespace

void check_update(const ProviderUpdate& update, const config::Market& market, Time now) {
  text::check_id("id", update.id);
  if (update.name) check_text("name", *update.name, kMaxLongTextBytes);
  if (update.place) check_provider_place(*update.place, market);
  if (update.neighborhood) check_text("neighborhood", *update.neighborhood, kMaxNameBytes);
  if (update.listings) {
    check_count("listings", update.listings->size(), kMaxListings);
    for (const ListingUpdate& listing : *update.listings) check_listing(listing, market);
  }
  if (update.stars) {
    for (const double count : *update.stars) check_range("stars", count, 0, 1e9);
  }
  if (update.last_active && *update.last_active)
    text::check_past_time("last_active", **update.last_active, now);
  if (update.availability) check_range("availability", *update.availability, 0, 1);
  if (update.hours && !text::trim(*update.hours).empty()) {
    check_text("hours", *update.hours, kMaxLongTextBytes);
    hours::parse_schedule(*update.hours);
  }
  if (update.service_radius_km && *update.service_radius_km) {
    if (**update.service_radius_km == 0) throw Error("radius_is_zero", {{"field", "service_radius_km"}});
    check_range("service_radius_km", **update.service_radius_km, kMinRadiusKm, kMaxRadiusKm);
  }
  if (update.response_minutes && *update.response_minutes)
    check_range("response_minutes", **update.response_minutes, 0, 1e7);
  if (update.completion_rate && *update.completion_rate)
    check_range("completion_rate", **update.completion_rate, 0, 1);
  if (update.tags) {
    check_count("tags", update.tags->size(), kMaxTags);
    for (const std::string& tag : *update.tags) check_text("tags", tag, kMaxNameBytes);
  }
  if (update.attributes && !update.attributes->empty()) {
    check_text("attributes", *update.attributes, kMaxAttributesBytes);
    if (!config::is_json_object(*update.attributes))
      throw Error("not_json_object", {{"field", "attributes"}});
  }
  if (update.version && *update.version < 0) throw Error("negative", {{"field", "version"}});
}

}  // namespace cerca::engine
