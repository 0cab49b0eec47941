#include "engine/provider_merge.h"

#include <algorithm>
#include <utility>

#include "engine/provider_check.h"
#include "text/fold.h"

namespace cerca {
namespace {

// Each pair of an update's field and the provider's, for the fields that need no conversion.
void for_each_plain_field(auto& update, auto& provider, auto&& visit) {
  visit(update.name, provider.name);
  visit(update.place, provider.place);
  visit(update.neighborhood, provider.neighborhood);
  visit(update.stars, provider.stars);
  visit(update.last_active, provider.last_active);
  visit(update.availability, provider.availability);
  visit(update.hours, provider.hours);
  visit(update.service_radius_km, provider.service_radius_km);
  visit(update.active, provider.active);
  visit(update.response_minutes, provider.response_minutes);
  visit(update.completion_rate, provider.completion_rate);
  visit(update.tags, provider.tags);
  visit(update.attributes, provider.attributes);
}

// The same for every field, with its bit.
void for_each_field(auto& from, auto& to, auto&& visit) {
  engine::FieldSet bit = 1;
  for_each_plain_field(from, to, [&](auto& a, auto& b) { visit(std::exchange(bit, bit << 1), a, b); });
  visit(bit, from.listings, to.listings);
}

void for_each_listing_field(auto& update, auto& listing, auto&& visit) {
  visit(update.category, listing.category);
  visit(update.subcategory, listing.subcategory);
  visit(update.price, listing.price);
  visit(update.place, listing.place);
  visit(update.public_place, listing.public_place);
}

constexpr auto kApply = [](const auto& change, auto& field) {
  if (change) field = *change;
};
constexpr auto kFillIn = [](auto& change, const auto& field) {
  if (!change) change.emplace(field);
};

void trim_in_place(std::string& value) {
  if (const std::string_view trimmed = text::trim(value); trimmed.size() != value.size())
    value = std::string(trimmed);
}

bool same_name(const Change<std::string>& given, const std::string& stored) {
  return !given || *given == stored || text::fold(*given) == text::fold(stored);
}

Listing make_listing(const ListingUpdate& update) {
  Listing listing;
  for_each_listing_field(update, listing, kApply);
  trim_in_place(listing.category);
  trim_in_place(listing.subcategory);
  if (listing.category.empty()) throw Error("required_in_listing", {{"field", "category"}});
  if (listing.price == 0) listing.price.reset();
  return listing;
}

}  // namespace

ProviderUpdate as_update(const Provider& provider) {
  ProviderUpdate update{.id = provider.id, .version = provider.version};
  for_each_plain_field(update, provider, kFillIn);
  update.listings.emplace();
  for (const Listing& listing : provider.listings)
    for_each_listing_field(update.listings->emplace_back(), listing, kFillIn);
  return update;
}

engine::FieldSet engine::fields_given(const ProviderUpdate& update) {
  FieldSet given = 0;
  for_each_field(update, update, [&](FieldSet bit, auto& change, auto&) { given |= change ? bit : 0; });
  return given;
}

engine::FieldSet engine::fields_differing(const Provider& a, const Provider& b) {
  FieldSet differing = 0;
  for_each_field(a, b, [&](FieldSet bit, auto& x, auto& y) { differing |= x == y ? 0 : bit; });
  return differing;
}

void engine::reset_fields(FieldSet fields, Provider& provider) {
  const Provider defaults;
  for_each_field(defaults, provider, [&](FieldSet bit, auto& initial, auto& field) {
    if ((fields & bit) != 0) field = initial;
  });
}

void engine::merge(const ProviderUpdate& update, Provider& provider) {
  if (provider.listings.empty() && !update.place) throw Error("place_required", {{"field", "lat"}});
  provider.id = update.id;
  for_each_plain_field(update, provider, kApply);
  if (update.version) provider.version = update.version;
  if (update.listings) {
    provider.listings.clear();
    for (const ListingUpdate& listing : *update.listings) provider.listings.push_back(make_listing(listing));
  }
  if (provider.listings.size() > kMaxListings) throw Error("too_many_listings", {{"field", "listings"}});
  if (provider.listings.empty()) throw Error("no_listings", {{"field", "listings"}});
  for (std::string* value : {&provider.name, &provider.neighborhood, &provider.hours}) trim_in_place(*value);
  std::ranges::for_each(provider.tags, trim_in_place);
  std::erase(provider.tags, "");
  if (provider.attributes == "{}") provider.attributes.clear();
}

void engine::inherit_listings(ProviderUpdate& update, const Provider& stored) {
  if (!update.listings || update.listings->empty()) return;
  const bool edits_in_place = !update.listings->front().category;
  const bool lacks_subcategories = !update.listings->front().subcategory;
  std::vector<ListingUpdate> edited(stored.listings.size());
  std::vector<const Listing*> unused;
  unused.reserve(stored.listings.size());
  for (const Listing& listing : stored.listings) unused.push_back(&listing);

  for (ListingUpdate& given : *update.listings) {
    const auto matches = [&](const Listing* listing) {
      return same_name(given.category, listing->category) &&
             same_name(given.subcategory, listing->subcategory);
    };
    const auto match = std::ranges::find_if(unused, matches);
    if (edits_in_place && std::ranges::count_if(unused, matches) != 1) {
      throw Error("ambiguous_listing", {{"field", "category"}});
    }
    if (match == unused.end()) continue;
    for_each_listing_field(given, **match, kFillIn);
    edited[*match - stored.listings.data()] = given;
    unused.erase(match);
  }
  if (!edits_in_place) {
    for (const Listing* listing : unused) {
      // A row with no subcategory at all cannot be saying that one of them is gone.
      const auto is_silent_on = [&](const ListingUpdate& given) {
        return same_name(given.category, listing->category);
      };
      if (update.keeps_other_listings ||
          (lacks_subcategories && std::ranges::any_of(*update.listings, is_silent_on))) {
        for_each_listing_field(update.listings->emplace_back(), *listing, kFillIn);
      }
    }
    return;
  }
  for (const Listing* listing : unused)
    for_each_listing_field(edited[listing - stored.listings.data()], *listing, kFillIn);
  update.listings = std::move(edited);
}

}  // namespace cerca
