#include "synthetic/marketplace.h"

#include <fmt/format.h>

#include <algorithm>

namespace cerca::synthetic {
namespace {

constexpr unsigned char kCatalog[] = {
#embed "../../presets/catalog.es.json"
    , 0};

// Roughly where they are.
constexpr std::pair<Place, std::string_view> kNeighborhoods[] = {
    {{3.4516, -76.5320}, "San Pedro"},     {{3.4320, -76.5440}, "San Fernando"},
    {{3.4370, -76.5180}, "El Troncal"},    {{3.4190, -76.5390}, "Tequendama"},
    {{3.4680, -76.5080}, "Salomia"},       {{3.3960, -76.5370}, "El Limonar"},
    {{3.4160, -76.5130}, "Mariano Ramos"}, {{3.4610, -76.5330}, "Granada"},
    {{3.3830, -76.5290}, "El Ingenio"},    {{3.4850, -76.5230}, "La Flora"},
    {{3.4230, -76.4900}, "El Poblado"},    {{3.3700, -76.5170}, "Valle del Lili"},
    {{3.4580, -76.4850}, "Alfonso López"}, {{3.4930, -76.4940}, "Floralia"},
    {{3.3760, -76.5480}, "Meléndez"},      {{3.4170, -76.4720}, "Desepaz"},
    {{3.3600, -76.5350}, "Ciudad Jardín"}, {{3.4200, -76.5560}, "Siloé"}};

constexpr std::string_view kFirstNames[] = {"Jhon",   "Luz",   "Carlos",  "Diana", "Wilson", "Yamileth",
                                            "Álvaro", "Marta", "Édinson", "Paola", "Hernán", "Sandra",
                                            "Jairo",  "Leidy", "Óscar",   "Nubia", "Fabio",  "Claudia"};
constexpr std::string_view kSurnames[] = {"Caicedo", "Mosquera", "Valencia", "Muñoz",   "Ospina",    "Lozano",
                                          "Rengifo", "Quintero", "Angulo",   "Zúñiga",  "Cardona",   "Lasso",
                                          "Bolaños", "Hurtado",  "Arboleda", "Giraldo", "Sinisterra"};
constexpr std::string_view kBrands[] = {"El Valle", "La Sultana", "Los Farallones", "Tres Cruces",
                                        "El Samán", "La Ceiba",   "Pacífico",       "Express"};
constexpr std::string_view kHours[] = {"Mo-Fr 08:00-18:00; Sa 08:00-13:00", "Mo-Sa 07:00-19:00; PH off",
                                       "24/7", "Mo-Fr 08:00-12:00,14:00-18:00", "Mo-Su 06:00-22:00"};

}  // namespace

std::string_view starter_catalog() { return reinterpret_cast<const char*>(kCatalog); }

Marketplace::Marketplace(std::uint64_t seed, Time now) : random_(seed), now_(now) {
  static const config::ConfigPtr starter = config::patched(*config::defaults(), starter_catalog());
  for (const config::CatalogEntry& entry : starter->catalog) {
    if (entry.subcategory.empty()) {
      categories_.push_back({entry.category});
    } else {
      categories_.back().subcategories.emplace_back(entry.subcategory, lognormal(70'000, 0.35));
    }
  }
}

std::size_t Marketplace::popular(std::size_t count) {
  return std::min(count - 1, static_cast<std::size_t>(std::pow(uniform(), 1.8) * static_cast<double>(count)));
}

std::pair<Place, std::string_view> Marketplace::place() {
  auto [center, name] = kNeighborhoods[popular(std::size(kNeighborhoods))];
  std::normal_distribution offset(0.0, 0.008);
  center.lat = std::round((center.lat + offset(random_)) * 1e6) / 1e6;
  center.lon = std::round((center.lon + offset(random_)) * 1e6) / 1e6;
  return {center, name};
}

std::string Marketplace::business_name(const Category& category) {
  const auto any = [&](const auto& list) { return list[random_() % std::size(list)]; };
  const std::string_view surname = any(kSurnames);
  if (uniform() < 0.55) return fmt::format("{} {}", any(kFirstNames), surname);
  std::string name = fmt::format("{} {}", category.name, uniform() < 0.5 ? surname : any(kBrands));
  name[0] = static_cast<char>(name[0] - 'a' + 'A');
  return name;
}

// Shaped like a J, as marketplaces' ratings are.
Stars Marketplace::ratings() {
  Stars stars{};
  const int count = uniform() < 0.15 ? 0 : static_cast<int>(std::min(lognormal(8, 1.3), 600.0));
  const double quality = std::pow(uniform(), 0.22);
  std::discrete_distribution<std::size_t> satisfied({1, 1, 4, 24, 70});
  std::discrete_distribution<std::size_t> unhappy({45, 25, 20, 7, 3});
  for (int i = 0; i < count; ++i) ++stars[(uniform() < quality ? satisfied : unhappy)(random_)];
  return stars;
}

Provider Marketplace::next_provider() {
  const Category& category = categories_[popular(categories_.size())];
  const auto [home, neighborhood] = place();
  Provider provider{.id = fmt::format("p{:07}", ++providers_),
                    .name = business_name(category),
                    .place = home,
                    .neighborhood = std::string(neighborhood),
                    .stars = ratings()};
  const std::size_t first = popular(category.subcategories.size());
  const double level = uniform() < 0.12 ? 2.6 : 1;
  for (std::size_t i = first; i < category.subcategories.size() && (i == first || uniform() < 0.15); ++i) {
    const auto& [subcategory, usual_price] = category.subcategories[i];
    provider.listings.push_back(
        {category.name, subcategory, std::round(lognormal(usual_price * level, 0.22) / 1000) * 1000});
  }
  provider.last_active =
      now_ - std::chrono::seconds(std::llround(std::min(lognormal(40, 1.7), 20'000.0) * 3600));
  provider.availability = uniform() < 0.7 ? 1 : static_cast<double>(random_() % 2) / 2;
  if (uniform() < 0.5) provider.hours = kHours[popular(std::size(kHours))];
  if (uniform() < 0.25) provider.service_radius_km = 3 + random_() % 10;
  if (uniform() < 0.9) provider.response_minutes = std::round(lognormal(20, 1));
  provider.completion_rate = std::round(std::pow(uniform(), 0.11) * 100) / 100;
  for (const auto& [tag, share] :
       {std::pair{"verificado", 0.4}, {"garantía", 0.25}, {"acepta tarjeta", 0.15}}) {
    if (uniform() < share) provider.tags.emplace_back(tag);
  }
  return provider;
}

SearchRequest Marketplace::next_search() {
  const Category& category = categories_[popular(categories_.size())];
  const auto [near, neighborhood] = place();
  return {.near = near,
          .category = category.name,
          .subcategory = category.subcategories[popular(category.subcategories.size())].first,
          .neighborhood = std::string(neighborhood)};
}

}  // namespace cerca::synthetic
