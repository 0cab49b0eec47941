#include "files/columns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cerca/error.h"
#include "text/fold.h"
#include "text/hash.h"
#include "text/similar.h"

namespace cerca::files {
namespace {

// In the order of Field. The field's name comes first, then other headers for it, the surest first.
constexpr std::string_view kHeaders[kFieldCount] = {
    "id provider_id id_proveedor proveedor_id identificador codigo objectid",
    "name nombre provider_name nombre_proveedor nombre_completo razon_social business_name proveedor "
    "provider",
    "lat latitude latitud coord_y coordenada_y y",
    "lon lng long longitude longitud coord_x coordenada_x x",
    "location coordinates coordenadas ubicacion lat_lon lat_lng",
    "neighborhood neighbourhood barrio colonia",
    "category categoria oficio trade rubro",
    "subcategory subcategoria especialidad",
    "price precio tarifa costo",
    "currency moneda divisa",
    "listing_lat",
    "listing_lon",
    "public_place",
    "stars_1 estrellas_1",
    "stars_2 estrellas_2",
    "stars_3 estrellas_3",
    "stars_4 estrellas_4",
    "stars_5 estrellas_5",
    "rating calificacion calificacion_promedio puntuacion valoracion average_rating stars estrellas",
    "rating_count ratings number_of_reviews review_count reviews calificaciones numero_calificaciones "
    "num_calificaciones cantidad_calificaciones resenas numero_resenas opiniones",
    "last_active last_seen ultima_actividad ultima_conexion ultimo_acceso",
    "availability disponibilidad available disponible",
    "hours opening_hours horario horarios horario_atencion",
    "service_radius_km service_radius radio_servicio_km radio_servicio radio_km cobertura_km",
    "active activo is_active estado status",
    "response_minutes minutos_respuesta tiempo_respuesta_min tiempo_respuesta_minutos",
    "completion_rate tasa_cumplimiento tasa_completacion cumplimiento",
    "tags etiquetas",
    "attributes",
    "version",
};

constexpr std::string_view kAttributePrefix = "attributes.";

struct Alias {
  Field field;
  std::size_t rank;
};

// "Precio (COP)" is the price, but "Precio (miles)" is not.
bool changes_unit(Field field, std::string_view brackets) {
  switch (field) {
    case Field::service_radius_km: return !brackets.contains("km");
    case Field::response_minutes: return !brackets.contains("min");
    case Field::rating: return brackets.contains("10");
    default: return brackets.contains("mil") || brackets.contains("thousand") || brackets == "(k)";
  }
}

std::optional<Alias> alias_of(std::string_view header) {
  static const text::Map<Alias> aliases = [] {
    text::Map<Alias> all;
    for (std::size_t field = 0; field < kFieldCount; ++field) {
      for (std::size_t rank = 0; const auto name : text::split(kHeaders[field], " "))
        all.emplace(header_key(name), Alias{static_cast<Field>(field), rank++});
    }
    return all;
  }();
  if (const auto found = aliases.find(header_key(header)); found != aliases.end()) return found->second;
  const std::size_t bracket = std::min(header.find_first_of("(["), header.size());
  const auto found = aliases.find(header_key(header.substr(0, bracket)));
  if (found == aliases.end() || changes_unit(found->second.field, text::fold(header.substr(bracket))))
    return std::nullopt;
  return Alias{found->second.field, found->second.rank + 100};
}

std::size_t find_column(std::span<const std::string> header, const std::string& name) {
  auto found = std::ranges::find(header, name);
  if (found == header.end()) found = std::ranges::find(header, header_key(name), header_key);
  if (found != header.end()) return static_cast<std::size_t>(found - header.begin());
  throw Error("unknown_column", {{"column", name}, {"columns", text::joined(header)}});
}

}  // namespace

std::string header_key(std::string_view header) {
  const std::string words = text::fold_words(header);
  std::string key;
  for (const std::string_view word : text::split(words, " ")) {
    if (word != "de" && word != "del") key += word;
  }
  return key;
}

Assignment parse_assignment(std::string_view given, const std::string& option) {
  const std::size_t equals = given.find('=');
  if (equals == std::string_view::npos) throw Error("bad_assignment", {{"field", option}, {"value", given}});
  return {std::string(given.substr(0, equals)), std::string(given.substr(equals + 1))};
}

std::string_view name_of(Field field) {
  const std::string_view headers = kHeaders[static_cast<std::size_t>(field)];
  return headers.substr(0, headers.find(' '));
}

std::optional<Field> field_named(std::string_view name) {
  return alias_of(name).transform([](Alias alias) { return alias.field; });
}

void check_choices(const Choices& choices) {
  for (const auto* assignments : {&choices.columns, &choices.constants}) {
    for (const auto& [field, text] : *assignments) {
      if (field.starts_with(kAttributePrefix) || field_named(field)) continue;
      std::vector<std::string_view> names(kFieldCount);
      for (std::size_t i = 0; i < kFieldCount; ++i) names[i] = name_of(static_cast<Field>(i));
      throw Error(
          "unknown_import_field",
          {{"name", field}, {"fields", text::joined(names)}, {"hint", text::did_you_mean(field, names)}});
    }
  }
}

Columns::Columns(std::span<const std::string> header, const Choices& choices) {
  check_choices(choices);
  for (const auto& [field, column] : choices.columns) {
    source_of(field) = {.column = column.empty() ? std::nullopt : std::optional(find_column(header, column)),
                        .was_chosen = true};
  }
  for (const auto& [field, value] : choices.constants)
    source_of(field) = {.constant = value, .was_chosen = true};
  recognise(header);
}

Columns::Source& Columns::source_of(const std::string& field) {
  if (!field.starts_with(kAttributePrefix)) return (*this)[*field_named(field)];
  return attributes_.emplace_back(field.substr(kAttributePrefix.size()), Source()).second;
}

void Columns::recognise(std::span<const std::string> header) {
  std::vector<std::pair<Alias, std::size_t>> found;
  for (std::size_t column = 0; column < header.size(); ++column) {
    const auto alias = alias_of(header[column]);
    if (!alias || (*this)[alias->field].was_chosen) continue;
    // A column chosen for one field is not guessed to be another, unless it is plainly a name or a place too.
    if (!uses(column) || alias->field <= Field::neighborhood) found.emplace_back(*alias, column);
  }
  std::ranges::stable_sort(found, {},
                           [](const auto& match) { return std::pair(match.first.field, match.first.rank); });
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto [alias, column] = found[i];
    Source& source = (*this)[alias.field];
    if (!source) {
      source.column = column;
    } else if (found[i - 1].second == source.column && found[i - 1].first.rank == alias.rank) {
      throw Error("ambiguous_columns",
                  {{"first", *source.column + 1}, {"second", column + 1}, {"name", name_of(alias.field)}});
    }
  }
}

bool Columns::uses(std::size_t column) const {
  return std::ranges::contains(sources_, column, &Source::column) ||
         std::ranges::any_of(attributes_,
                             [&](const auto& attribute) { return attribute.second.column == column; });
}

std::size_t count_known_headers(std::span<const std::string> cells, const Choices& choices) {
  return static_cast<std::size_t>(std::ranges::count_if(cells, [&](const std::string& cell) {
    if (cell.size() > 200 || text::trim(cell).empty()) return false;
    return alias_of(cell) || std::ranges::contains(choices.columns, header_key(cell),
                                                   [](const Assignment& a) { return header_key(a.text); });
  }));
}

}  // namespace cerca::files
