#include "schema/decoder.h"

#include <algorithm>

#include "schema/declared.h"

namespace cerca::schema {

using json::Value;

void ProviderDecoder::take(const Field& field, const Value& value) {
  try {
    take_value(field, value);
  } catch (const Error& error) {
    throw error.about(field.path());
  }
}

void ProviderDecoder::take_value(const Field& field, const Value& value) {
  const bool is_blank = reader_.is_blank(field, value);
  if (field.is_declared()) {
    update_.attribute_changes.emplace_back(std::string(field.name),
                                           is_blank ? "" : to_json(read_declared(reader_, field, value)));
    return;
  }
  if (Part* part = part_for(field)) {
    // The API's null says nothing of a part, since its own answers have "rating": null beside the stars.
    part->is_given = !is_blank || reader_.reads_what_people_wrote();
    if (!is_blank) reader_.read(field, value, part->value);
    return;
  }
  if (is_blank && field.type == Type::place && !place_from(field.scope)) throw Error("empty");
  if (can_be_cleared(field.type)) return take_member(field, value, is_blank);
  if (is_blank) return;
  switch (field.type) {
    case Type::id: return reader_.read(field, value, update_.id);
    case Type::version: return reader_.read(field, value, update_.version);
    case Type::listings: update_.listings.emplace(); return;
    case Type::currency: return reader_.currency().require_named_by(value.text());
    default: return take_member(field, value, false);
  }
}

void ProviderDecoder::take_member(const Field& field, const Value& value, bool is_blank) {
  if (is_blank && field.blank_says_nothing && reader_.reads_what_people_wrote()) return;
  const auto change = [&](auto& into, const auto& cleared) {
    is_blank ? void(into.emplace(cleared)) : reader_.read(field, value, into.emplace());
  };
  std::visit(
      [&]<class M>(const M& member) {
        if constexpr (requires { listing_.*member.change; }) {
          change(listing_.*member.change, Listing().*member.value);
          has_flat_listing_ = true;
        } else if constexpr (requires { update_.*member.change = Provider().*member.value; }) {
          static const Provider defaults;
          change(update_.*member.change, defaults.*member.value);
        }
      },
      field.member);
}

ProviderDecoder::Part* ProviderDecoder::part_for(const Field& field) {
  switch (field.type) {
    case Type::latitude: return &coordinates_[std::to_underlying(field.scope)].lat;
    case Type::longitude: return &coordinates_[std::to_underlying(field.scope)].lon;
    case Type::star_count: return &star_counts_[field.stars - 1];
    case Type::mean_rating: return &rating_;
    case Type::rating_count: return &rating_count_;
    default: return nullptr;
  }
}

void ProviderDecoder::take_attribute(std::string_view key, const Value& value) {
  update_.attribute_changes.emplace_back(std::string(key), value.is_null()   ? ""
                                                           : value.is_text() ? json::to_json(value.text())
                                                                             : value.json());
}

std::optional<Place> ProviderDecoder::place_from(Scope scope) const {
  const auto& [lat, lon] = coordinates_[std::to_underlying(scope)];
  if (lat.value && lon.value) return Place{*lat.value, *lon.value};
  // A listing may have no place of its own, but a provider's cannot be cleared.
  const bool may_be_none = scope == Scope::listing || update_.place || (!lat.is_given && !lon.is_given);
  if (!lat.value && !lon.value && may_be_none) return std::nullopt;
  const std::string name =
      std::string(scope == Scope::listing ? "listing_" : "") + (lat.value ? "lon" : "lat");
  throw Error((lat.value ? lon : lat).is_given ? "empty" : "half_a_place", {{"field", name}});
}

void ProviderDecoder::end_listing() {
  Coordinates& own = coordinates_[std::to_underlying(Scope::listing)];
  // Beside the provider's place and a trade, silence means that the listing has no place of its own.
  const bool says_where = own.lat.is_given || own.lon.is_given || (update_.place && listing_.category);
  const std::optional<Place> place = place_from(Scope::listing);
  if (place || (says_where && !listing_.place)) listing_.place.emplace(place);
  if (!update_.listings) update_.listings.emplace();
  update_.listings->push_back(std::exchange(listing_, {}));
  own = {};
  has_flat_listing_ = false;
}

// Counts of each star win over a mean, which says less.
void ProviderDecoder::finish_stars() {
  if (update_.stars) return;
  const bool has_counts =
      std::ranges::any_of(star_counts_, [](const Part& count) { return count.value.has_value(); });
  if (has_counts || (star_counts_.back().is_given && !rating_.is_given)) {
    std::ranges::transform(star_counts_, update_.stars.emplace().begin(),
                           [](const Part& count) { return count.value.value_or(0); });
  } else if (rating_.is_given || rating_count_.value) {
    if (!rating_.value && rating_count_.value.value_or(0) != 0)
      throw Error("count_needs_rating", {{"field", "rating"}});
    const double mean = rating_.value.value_or(0);
    if (mean != 0 && rating_count_.is_given && !rating_count_.value)
      throw Error("count_is_blank", {{"field", "rating_count"}});
    update_.rating_count_is_assumed = rating_.value && !rating_count_.value;
    update_.stars = stars_from_mean(mean, rating_count_.value.value_or(mean == 0 ? 0 : 1));
  }
}

ProviderUpdate ProviderDecoder::finish() {
  if (const std::optional<Place> place = place_from(Scope::provider)) update_.place = place;
  finish_stars();
  if (has_flat_listing_) end_listing();
  return std::move(update_);
}

}  // namespace cerca::schema
