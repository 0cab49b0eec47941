#pragma once

#include <array>
#include <iterator>
#include <utility>

#include "schema/field.h"

// The one table of a provider's fields. Decoding, checks, merging, storage, export and filters all follow it,
// so a new field is a row here, a member of Provider and of ProviderUpdate, and a line of openapi.yaml.
// Exports list the fields in this order.
namespace cerca::schema {

inline constexpr std::size_t kMaxListings = 1000;

// clang-format off
inline constexpr Field kFields[] = {
    {.name = "id", .type = Type::id,
     .is_filterable = true, .visibility = Visibility::always, .sources = kApi | kFile,
     .aliases = "provider_id id_proveedor proveedor_id identificador codigo objectid"},
    {.name = "name", .type = Type::text, .member = Member{&Provider::name, &ProviderUpdate::name}, .tag = 1,
     .most_bytes = 1000, .visibility = Visibility::always,
     .aliases = "nombre provider_name nombre_proveedor nombre_completo razon_social business_name proveedor "
                "provider"},
    {.name = "lat", .type = Type::latitude, .aliases = "latitude latitud coord_y coordenada_y y"},
    {.name = "lon", .type = Type::longitude, .aliases = "lng long longitude longitud coord_x coordenada_x x"},
    {.name = "location", .type = Type::place, .member = Member{&Provider::place, &ProviderUpdate::place}, .tag = 2,
     .sources = kFile | kFirestore, .aliases = "coordinates coordenadas ubicacion lat_lon lat_lng"},
    {.name = "neighborhood", .type = Type::keyword,
     .member = Member{&Provider::neighborhood, &ProviderUpdate::neighborhood}, .tag = 3,
     .is_filterable = true, .visibility = Visibility::always, .aliases = "neighbourhood barrio colonia"},
    {.name = "listings", .type = Type::listings, .member = Member{&Provider::listings, &ProviderUpdate::listings},
     .tag = 14, .most_items = kMaxListings, .sources = kApi | kFirestore},

    {.name = "category", .type = Type::keyword, .scope = Scope::listing,
     .member = Member{&Listing::category, &ListingUpdate::category}, .tag = 1, .is_required = true,
     .is_filterable = true, .visibility = Visibility::always, .aliases = "categoria oficio trade rubro"},
    {.name = "subcategory", .type = Type::keyword, .scope = Scope::listing,
     .member = Member{&Listing::subcategory, &ListingUpdate::subcategory}, .tag = 2,
     .is_filterable = true, .visibility = Visibility::always, .aliases = "subcategoria especialidad"},
    {.name = "price", .type = Type::number, .scope = Scope::listing,
     .member = Member{&Listing::price, &ListingUpdate::price}, .tag = 3,
     .most = text::kMaxPrice, .zero_is_none = true, .notation = Notation::money,
     .is_filterable = true, .visibility = Visibility::always, .aliases = "precio tarifa costo"},
    {.name = "currency", .type = Type::currency, .scope = Scope::listing, .sources = kFile,
     .aliases = "moneda divisa"},
    {.name = "listing_lat", .type = Type::latitude, .scope = Scope::listing},
    {.name = "listing_lon", .type = Type::longitude, .scope = Scope::listing},
    {.name = "listing_location", .type = Type::place, .scope = Scope::listing,
     .member = Member{&Listing::place, &ListingUpdate::place}, .tag = 4, .sources = kFirestore},
    {.name = "public_place", .type = Type::boolean, .scope = Scope::listing,
     .member = Member{&Listing::public_place, &ListingUpdate::public_place}, .tag = 5},

    {.name = "stars", .type = Type::stars, .member = Member{&Provider::stars, &ProviderUpdate::stars}, .tag = 4,
     .most = 1e9, .notation = Notation::count, .sources = kApi | kFirestore},
    {.name = "stars_1", .type = Type::star_count, .notation = Notation::count, .stars = 1, .sources = kFile,
     .aliases = "estrellas_1"},
    {.name = "stars_2", .type = Type::star_count, .notation = Notation::count, .stars = 2, .sources = kFile,
     .aliases = "estrellas_2"},
    {.name = "stars_3", .type = Type::star_count, .notation = Notation::count, .stars = 3, .sources = kFile,
     .aliases = "estrellas_3"},
    {.name = "stars_4", .type = Type::star_count, .notation = Notation::count, .stars = 4, .sources = kFile,
     .aliases = "estrellas_4"},
    {.name = "stars_5", .type = Type::star_count, .notation = Notation::count, .stars = 5, .sources = kFile,
     .aliases = "estrellas_5"},
    {.name = "rating", .type = Type::mean_rating, .is_filterable = true, .visibility = Visibility::always,
     .aliases = "calificacion calificacion_promedio puntuacion valoracion average_rating stars estrellas"},
    {.name = "rating_count", .type = Type::rating_count, .notation = Notation::count,
     .is_filterable = true, .visibility = Visibility::always,
     .aliases = "ratings number_of_reviews review_count reviews calificaciones numero_calificaciones "
                "num_calificaciones cantidad_calificaciones resenas numero_resenas opiniones"},

    {.name = "last_active", .type = Type::time,
     .member = Member{&Provider::last_active, &ProviderUpdate::last_active}, .tag = 5,
     .aliases = "last_seen ultima_actividad ultima_conexion ultimo_acceso"},
    {.name = "availability", .type = Type::number,
     .member = Member{&Provider::availability, &ProviderUpdate::availability}, .tag = 6,
     .most = 1, .notation = Notation::share, .blank_says_nothing = true,
     .aliases = "disponibilidad available disponible"},
    {.name = "hours", .type = Type::hours, .member = Member{&Provider::hours, &ProviderUpdate::hours}, .tag = 7,
     .most_bytes = 1000, .visibility = Visibility::always,
     .aliases = "opening_hours horario horarios horario_atencion"},
    {.name = "service_radius_km", .type = Type::number,
     .member = Member{&Provider::service_radius_km, &ProviderUpdate::service_radius_km}, .tag = 8,
     .least = kMinRadiusKm, .most = kMaxRadiusKm, .zero_error = "radius_is_zero", .units = "km",
     .aliases = "service_radius radio_servicio_km radio_servicio radio_km cobertura_km"},
    {.name = "active", .type = Type::boolean, .member = Member{&Provider::active, &ProviderUpdate::active}, .tag = 9,
     .blank_says_nothing = true, .aliases = "activo is_active estado status"},
    {.name = "response_minutes", .type = Type::number,
     .member = Member{&Provider::response_minutes, &ProviderUpdate::response_minutes}, .tag = 10,
     .most = 1e7, .notation = Notation::amount, .units = "min min. mins minutos minutes", .is_filterable = true,
     .aliases = "minutos_respuesta tiempo_respuesta_min tiempo_respuesta_minutos"},
    {.name = "completion_rate", .type = Type::number,
     .member = Member{&Provider::completion_rate, &ProviderUpdate::completion_rate}, .tag = 11,
     .most = 1, .is_filterable = true, .aliases = "tasa_cumplimiento tasa_completacion cumplimiento"},
    {.name = "tags", .type = Type::keywords, .member = Member{&Provider::tags, &ProviderUpdate::tags}, .tag = 12,
     .most_items = 100, .is_filterable = true, .visibility = Visibility::where_listed, .aliases = "etiquetas"},
    {.name = "attributes", .type = Type::json_object,
     .member = Member{&Provider::attributes, &ProviderUpdate::attributes}, .tag = 13,
     .most_bytes = 16384, .visibility = Visibility::where_listed},
    {.name = "version", .type = Type::version, .sources = kApi | kFile},

    {.name = "description", .type = Type::text, .member = Member{&Provider::description, &ProviderUpdate::description},
     .tag = 15, .most_bytes = 4096, .visibility = Visibility::always, .aliases = "descripcion"},
    {.name = "listing_id", .type = Type::text, .scope = Scope::listing,
     .member = Member{&Listing::id, &ListingUpdate::id}, .tag = 6, .blank_says_nothing = true,
     .visibility = Visibility::always},
    {.name = "title", .type = Type::text, .scope = Scope::listing,
     .member = Member{&Listing::title, &ListingUpdate::title}, .tag = 7,
     .visibility = Visibility::always, .aliases = "listing_title titulo"},
    {.name = "unit", .type = Type::keyword, .scope = Scope::listing,
     .member = Member{&Listing::unit, &ListingUpdate::unit}, .tag = 8,
     .is_filterable = true, .visibility = Visibility::always, .aliases = "price_unit unidad"},
};
// clang-format on

inline constexpr std::size_t kFieldCount = std::size(kFields);

// Its row in the table. Declared fields follow the last.
constexpr std::size_t index_of(const Field& field) {
  return field.is_declared() ? kFieldCount + field.declared_number - 1
                             : static_cast<std::size_t>(&field - kFields);
}

// Null if there is none.
constexpr const Field* find_field(std::string_view name) {
  for (const Field& field : kFields) {
    if (field.name == name) return &field;
  }
  return nullptr;
}

// For code that means one field. A wrong name does not compile.
consteval const Field& field_named(std::string_view name) { return *find_field(name); }

// Calls `visit(field, member)` for each stored field of a provider, or of a listing, in the order of tags.
template <Scope kScope>
void for_each_member(auto&& visit) {
  static constexpr auto kRowByTag = [] {
    std::array<std::size_t, 64> rows;
    rows.fill(kFieldCount);
    for (const Field& field : kFields) {
      if (field.scope != kScope || field.tag == 0) continue;
      if (rows.at(field.tag) != kFieldCount) std::unreachable();  // Two fields share a tag.
      rows[field.tag] = index_of(field);
    }
    return rows;
  }();
  const auto visit_row = [&]<std::size_t kRow>() {
    if constexpr (kRow != kFieldCount)
      visit(kFields[kRow], std::get<kFields[kRow].member.index()>(kFields[kRow].member));
  };
  [&]<std::size_t... kTags>(std::index_sequence<kTags...>) {
    (visit_row.template operator()<kRowByTag[kTags]>(), ...);
  }(std::make_index_sequence<kRowByTag.size()>());
}

}  // namespace cerca::schema
