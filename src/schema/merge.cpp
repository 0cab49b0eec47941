#include "schema/merge.h"

#include <algorithm>
#include <utility>

#include "json/writer.h"
#include "schema/attributes.h"
#include "schema/check.h"
#include "text/assert.h"
#include "text/fold.h"

namespace cerca {
namespace {

using schema::Field;
using schema::for_each_member;
using schema::Scope;

// Gives each field that the update leaves out the listing's value.
void fill_in(ListingUpdate& update, const Listing& listing) {
  for_each_member<Scope::listing>([&](const Field&, auto member) {
    if (!(update.*member.change)) (update.*member.change).emplace(listing.*member.value);
  });
}

template <class T>
T as_change(const T& value) {
  return value;
}

std::vector<ListingUpdate> as_change(const std::vector<Listing>& listings) {
  std::vector<ListingUpdate> updates(listings.size());
  for (std::size_t i = 0; i < listings.size(); ++i) fill_in(updates[i], listings[i]);
  return updates;
}

// Each `set` stores a value in its one canonical form.
template <class T>
void set(const Field& /*field*/, const T& given, T& value) {
  value = given;
}

void set(const Field& field, const std::optional<double>& given, std::optional<double>& value) {
  value = field.zero_is_none && given == 0 ? std::nullopt : given;
}

void set(const Field& field, const std::string& given, std::string& value) {
  value = field.type != schema::Type::json_object ? text::trim(given)
          : given == "{}"                         ? ""
                                                  : std::string_view(given);
  if (field.type == schema::Type::json_object) json::put_on_one_line(value);
}

void set(const Field& /*field*/, const std::vector<std::string>& given, std::vector<std::string>& value) {
  value.clear();
  for (const std::string& item : given) {
    if (const std::string_view trimmed = text::trim(item); !trimmed.empty()) value.emplace_back(trimmed);
  }
}

void refuse_repeated_ids(const std::vector<Listing>& listings) {
  std::vector<std::string_view> ids;
  for (const Listing& listing : listings) {
    if (!listing.id.empty()) ids.push_back(listing.id);
  }
  std::ranges::sort(ids);
  if (const auto repeated = std::ranges::adjacent_find(ids); repeated != ids.end())
    throw Error("listing_id_repeated", {{"field", "listing_id"}, {"id", *repeated}});
}

void set(const Field& list, const std::vector<ListingUpdate>& given, std::vector<Listing>& value) {
  // Those that an import inherits were not there when the update was checked.
  schema::check_count(list, given.size());
  value.clear();
  for (const ListingUpdate& update : given) {
    Listing& listing = value.emplace_back();
    for_each_member<Scope::listing>([&](const Field& field, auto member) {
      if (update.*member.change) return set(field, *(update.*member.change), listing.*member.value);
      if (field.is_required) throw Error("required_in_listing", {{"field", field.name}});
    });
  }
  refuse_repeated_ids(value);
}

bool same_name(const Change<std::string>& given, const std::string& stored) {
  return !given || *given == stored || text::fold(*given) == text::fold(stored);
}

}  // namespace

ProviderUpdate as_update(const Provider& provider) {
  ProviderUpdate update{.id = provider.id, .version = provider.version};
  for_each_member<Scope::provider>(
      [&](const Field&, auto member) { (update.*member.change).emplace(as_change(provider.*member.value)); });
  return update;
}

const Field& schema::first_field_in(FieldSet fields) {
  const Field* first = nullptr;
  for_each_member<Scope::provider>([&](const Field& field, auto) {
    if (first == nullptr && (fields & bit_of(field)) != 0) first = &field;
  });
  CERCA_ASSERT(first != nullptr);
  return *first;
}

schema::FieldSet schema::fields_given(const ProviderUpdate& update) {
  FieldSet given = 0;
  for_each_member<Scope::provider>(
      [&](const Field& field, auto member) { given |= update.*member.change ? bit_of(field) : 0; });
  return given;
}

schema::FieldSet schema::fields_differing(const Provider& a, const Provider& b) {
  FieldSet differing = 0;
  for_each_member<Scope::provider>([&](const Field& field, auto member) {
    differing |= a.*member.value == b.*member.value ? 0 : bit_of(field);
  });
  return differing;
}

void schema::reset_fields(FieldSet fields, Provider& provider) {
  const Provider defaults;
  for_each_member<Scope::provider>([&](const Field& field, auto member) {
    if ((fields & bit_of(field)) != 0) provider.*member.value = defaults.*member.value;
  });
}

void schema::merge(const ProviderUpdate& update, Provider& provider) {
  if (provider.listings.empty() && !update.place) throw Error("place_required", {{"field", "lat"}});
  if (update.stars && update.rating_count_is_assumed && rating_count(provider.stars) > 1)
    throw Error("rating_needs_count", {{"field", "rating_count"}});
  provider.id = update.id;
  if (update.version) provider.version = update.version;
  for_each_member<Scope::provider>([&](const Field& field, auto member) {
    if (update.*member.change) set(field, *(update.*member.change), provider.*member.value);
  });
  change_attributes(update.attribute_changes, provider.attributes);
  if (provider.listings.empty()) throw Error("no_listings", {{"field", "listings"}});
}

void schema::inherit_listings(ProviderUpdate& update, const Provider& stored) {
  if (!update.listings || update.listings->empty()) return;
  std::vector<ListingUpdate> merged = as_change(stored.listings);
  std::vector<const Listing*> unused;
  unused.reserve(stored.listings.size());
  for (const Listing& listing : stored.listings) unused.push_back(&listing);

  const auto has_id = [](const ListingUpdate& given) { return given.id && !given.id->empty(); };
  const auto take_place_of = [&](auto match, ListingUpdate& given) {
    fill_in(given, **match);
    merged[static_cast<std::size_t>(*match - stored.listings.data())] = std::move(given);
    unused.erase(match);
  };

  const auto is_same_trade = [&](const ListingUpdate& given, const Listing* listing) {
    return (!has_id(given) || listing->id.empty()) && same_name(given.category, listing->category) &&
           same_name(given.subcategory, listing->subcategory);
  };

  // The surest matches first, so that no row takes the listing that a later one names.
  std::vector<ListingUpdate*> rest;
  for (ListingUpdate& given : *update.listings) {
    const auto match = has_id(given) ? std::ranges::find(unused, *given.id, &Listing::id) : unused.end();
    match != unused.end() ? take_place_of(match, given) : rest.push_back(&given);
  }
  for (ListingUpdate* given : std::exchange(rest, {})) {
    const auto matches = [&](const Listing* listing) {
      return is_same_trade(*given, listing) && same_name(given->unit.value_or(""), listing->unit);
    };
    const auto could_match = [&](const Listing* listing) {
      return is_same_trade(*given, listing) && same_name(given->unit, listing->unit);
    };
    if (!given->category && std::ranges::count_if(unused, could_match) != 1)
      throw Error("ambiguous_listing", {{"field", "category"}});
    const auto match = std::ranges::find_if(unused, matches);
    match != unused.end() ? take_place_of(match, *given) : rest.push_back(given);
  }
  // One that says nothing of a unit may mean a listing that has one.
  for (ListingUpdate* given : rest) {
    const auto matches = [&](const Listing* listing) {
      return !given->unit && is_same_trade(*given, listing);
    };
    const auto match = std::ranges::find_if(unused, matches);
    const auto has_other_unit = [&](const Listing* other) {
      return matches(other) && !same_name(other->unit, (*match)->unit);
    };
    if (std::ranges::any_of(unused, has_other_unit)) throw Error("ambiguous_unit", {{"field", "unit"}});
    match != unused.end() ? take_place_of(match, *given) : merged.push_back(std::move(*given));
  }
  update.listings = std::move(merged);
}

}  // namespace cerca
