#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cerca::files {

// What a column can be.
enum class Field {
  id,
  name,
  lat,
  lon,
  location,
  neighborhood,
  category,
  subcategory,
  price,
  currency,  // Only checked against the market's.
  listing_lat,
  listing_lon,
  public_place,
  stars_1,
  stars_2,
  stars_3,
  stars_4,
  stars_5,
  rating,
  rating_count,
  last_active,
  availability,
  hours,
  service_radius_km,
  active,
  response_minutes,
  completion_rate,
  tags,
  attributes,
  version,
};
inline constexpr std::size_t kFieldCount = static_cast<std::size_t>(Field::version) + 1;

std::string_view name_of(Field field);
std::optional<Field> field_named(std::string_view name);

// FIELD=TEXT, where the field may also be "attributes.NAME".
struct Assignment {
  std::string field;
  std::string text;
};

Assignment parse_assignment(std::string_view given, const std::string& option);

// What headers are compared by: "Número de reseñas" and numero_resenas have the same.
std::string header_key(std::string_view header);

struct Choices {
  std::vector<Assignment> columns;    // An empty column leaves the field out.
  std::vector<Assignment> constants;  // The same value for every row.
};

// Throws if a field does not exist.
void check_choices(const Choices& choices);

// Which column holds each field: as chosen, or else by the usual English and Spanish headers.
class Columns {
 public:
  struct Source {
    std::optional<std::size_t> column;
    std::optional<std::string> constant;
    bool was_chosen = false;

    explicit operator bool() const { return column || constant; }
  };

  Columns(std::span<const std::string> header, const Choices& choices);

  Source& operator[](Field field) { return sources_[static_cast<std::size_t>(field)]; }
  const Source& operator[](Field field) const { return sources_[static_cast<std::size_t>(field)]; }
  const std::vector<std::pair<std::string, Source>>& attributes() const { return attributes_; }
  bool uses(std::size_t column) const;

 private:
  Source& source_of(const std::string& field);
  void recognise(std::span<const std::string> header);

  std::array<Source, kFieldCount> sources_;
  std::vector<std::pair<std::string, Source>> attributes_;
};

// How many of the cells are headers that cerca knows or was told of.
std::size_t count_known_headers(std::span<const std::string> cells, const Choices& choices);

}  // namespace cerca::files
