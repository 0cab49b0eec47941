#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cerca {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

// Degrees, WGS 84.
struct Place {
  double lat = 0;
  double lon = 0;

  bool operator==(const Place&) const = default;
};

// How many ratings had one star, two stars, and so on. Counts may be fractional.
using Stars = std::array<double, 5>;

// `count` ratings spread over the two stars next to `mean`, so that the mean is kept.
Stars stars_from_mean(double mean, double count);
double rating_count(const Stars& stars);
std::optional<double> mean_rating(const Stars& stars);

// One thing that a provider offers in one place.
struct Listing {
  std::string category;
  std::string subcategory;
  std::optional<double> price;
  std::optional<Place> place;  // The provider's place, when absent.
  bool public_place = false;   // A shop: never moved to the centre of its cell.
  std::string id;              // Optional. No two listings of one provider have the same.
  std::string title;
  std::string unit;  // What the price buys, such as "hora".

  bool operator==(const Listing&) const = default;
};

struct Provider {
  std::string id;
  std::string name;
  Place place;
  std::string neighborhood;
  std::vector<Listing> listings;
  Stars stars{};
  std::optional<Time> last_active;
  double availability = 1;
  std::string hours;  // OpenStreetMap's opening_hours; empty means always open.
  std::optional<double> service_radius_km;
  bool active = true;
  std::optional<double> response_minutes;
  std::optional<double> completion_rate;
  std::vector<std::string> tags;
  std::string attributes;  // The caller's own JSON object, or empty.
  std::optional<std::int64_t> version;
  std::string description;
  // Kept by cerca. Text that was stored before its key was declared a keyword is read as a list, as in
  // "nequi, efectivo". These keys have text that came later, and is one value whatever commas it has.
  std::vector<std::string> unsplit_attributes;

  bool operator==(const Provider&) const = default;
};

// A field of an update. Left empty, it says nothing; a Change that holds an empty optional clears the field.
template <class T>
using Change = std::optional<T>;

struct ListingUpdate {
  Change<std::string> category;
  Change<std::string> subcategory;
  Change<std::optional<double>> price;
  Change<std::optional<Place>> place;
  Change<bool> public_place;
  Change<std::string> id;
  Change<std::string> title;
  Change<std::string> unit;
};

// One key of `attributes`, and its value as JSON. As a change, an empty value removes the key.
struct Attribute {
  std::string key;
  std::string json;

  bool operator==(const Attribute&) const = default;
};

struct ProviderUpdate {
  std::string id;
  Change<std::string> name;
  Change<Place> place;
  Change<std::string> neighborhood;
  Change<std::vector<ListingUpdate>> listings;
  Change<Stars> stars;
  Change<std::optional<Time>> last_active;
  Change<double> availability;
  Change<std::string> hours;
  Change<std::optional<double>> service_radius_km;
  Change<bool> active;
  Change<std::optional<double>> response_minutes;
  Change<std::optional<double>> completion_rate;
  Change<std::vector<std::string>> tags;
  Change<std::string> attributes;
  // With a version, the write applies only if it is above the stored one.
  std::optional<std::int64_t> version;
  // `stars` is a mean that came with no count, taken for one rating. Only an import that overwrites lets it
  // replace several.
  bool rating_count_is_assumed = false;
  Change<std::string> description;
  // Applied after `attributes`. The other keys stay.
  std::vector<Attribute> attribute_changes;
};

// The update that names every field of `provider`.
ProviderUpdate as_update(const Provider& provider);

}  // namespace cerca
