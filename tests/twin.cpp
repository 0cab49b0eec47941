#include "twin.h"

#include "support.h"

#include <fmt/format.h>
#include <h3/h3api.h>

#include <algorithm>
#include <set>

#include "hours/schedule.h"

namespace cerca::test {
namespace {

using namespace std::chrono_literals;

constexpr Time kStart = std::chrono::sys_days(2026y / 12 / 1);
constexpr double kRadians = std::numbers::pi / 180;

double haversine_km(Place a, Place b) {
  const double h = std::pow(std::sin((b.lat - a.lat) * kRadians / 2), 2) +
                   std::cos(a.lat * kRadians) * std::cos(b.lat * kRadians) *
                       std::pow(std::sin((b.lon - a.lon) * kRadians / 2), 2);
  return 2 * 6371 * std::asin(std::sqrt(std::min(h, 1.0)));
}

bool within_rings(Place user, Place place, int resolution, int rings) {
  const auto cell = [&](Place p) {
    const LatLng radians{degsToRads(p.lat), degsToRads(p.lon)};
    H3Index index = 0;
    latLngToCell(&radians, resolution, &index);
    return index;
  };
  std::vector<H3Index> disk(3 * rings * (rings + 1) + 1);
  gridDisk(cell(user), rings, disk.data());
  return std::ranges::contains(disk, cell(place));
}

double fit_of(const Listing& listing, const config::Config& config, const SearchRequest& request) {
  if (request.category.empty()) return 1;
  if (listing.category == request.category &&
      (request.subcategory.empty() || listing.subcategory == request.subcategory))
    return 1;
  if (request.strict) return 0;
  if (listing.category == request.category) return 0.5;
  if (!config.affinities.contains(request.category)) return 0;
  for (const config::Affinity& affinity : config.affinities.at(request.category)) {
    if (affinity.folded_category == listing.category) return affinity.value;
  }
  return 0;
}

double activity_of(const Provider& provider, const stats::ActivityCurve& curve, Time at) {
  if (!provider.last_active) return 0;
  const double idle =
      std::max(0.0, std::chrono::duration<double, std::ratio<3600>>(at - *provider.last_active).count());
  if (curve.kind == stats::ActivityCurve::Kind::exponential)
    return std::pow(2, -idle / curve.half_life_hours);
  return idle < 1 ? 1 : idle < 24 ? 0.8 : idle < 168 ? 0.6 : idle < 720 ? 0.4 : 0.2;
}

bool passes_filters(const Provider& provider, const Listing& listing, const SearchRequest& request) {
  const auto has_tag = [&](const std::string& tag) { return std::ranges::contains(provider.tags, tag); };
  return !std::ranges::contains(request.exclude, provider.id) && std::ranges::all_of(request.tags, has_tag) &&
         (!request.min_rating || mean_rating(provider.stars) >= request.min_rating) &&
         (!request.min_price || listing.price >= request.min_price) &&
         (!request.max_price || (listing.price && listing.price <= request.max_price));
}

}  // namespace

std::vector<Ranked> rank_listings(const Providers& providers, const config::Config& config,
                                  const SearchRequest& request, const Condition& condition,
                                  const SortValue& sort_value) {
  const double radius = request.radius_km.value_or(config.radius_km);
  const Signals& w = config.weights[request.sort == Sort::rating     ? 1
                                    : request.sort == Sort::distance ? 2
                                                                     : 0];
  const hours::Moment moment(*request.at, config.market.time_zone, config.market.sorted_holidays, 24h);
  std::vector<Ranked> ranked;
  for (const auto& [id, provider] : providers) {
    for (const Listing& listing : provider.listings) {
      const Place place = listing.place.value_or(provider.place);
      const double km = haversine_km(request.near, place);
      const double fit = fit_of(listing, config, request);
      if (!provider.active || fit == 0 || km > radius || km > provider.service_radius_km.value_or(km))
        continue;
      if (!passes_filters(provider, listing, request) || (condition && !condition(provider, listing)))
        continue;
      if (config.rings && !within_rings(request.near, place, config.cell_resolution, *config.rings)) continue;
      const auto state = provider.hours.empty() ? hours::State::open
                                                : state_at(hours::parse_schedule(provider.hours), moment);
      if (request.available && (state != hours::State::open || provider.availability == 0)) continue;

      const auto reputation = stats::reputation(summarize(provider.stars, config.reputation),
                                                config.pinned({3.5, 3}), config.reputation);
      const double distance = config.distance.kind == stats::DistanceCurve::Kind::linear
                                  ? 1 - km / radius
                                  : std::exp(-4.5 * km * km / radius / radius);
      const double availability = provider.availability * (state == hours::State::open         ? 1
                                                           : state == hours::State::opens_soon ? 0.5
                                                                                               : 0);
      const double sum = w.reputation * reputation.value + w.availability * availability + w.category * fit +
                         w.activity * activity_of(provider, config.activity, std::min(*request.at, kNow)) +
                         w.distance * distance;
      ranked.push_back({&provider, &listing, reputation.gate * sum, km});
    }
  }
  std::ranges::sort(ranked, {}, [&](const Ranked& r) {
    const double price = r.listing->price.value_or(INFINITY);
    const double first =
        request.sort == Sort::nearest      ? r.distance_km
        : request.sort == Sort::cheapest   ? price
        : request.sort == Sort::ascending  ? sort_value(*r.provider, *r.listing).value_or(INFINITY)
        : request.sort == Sort::descending ? -sort_value(*r.provider, *r.listing).value_or(-INFINITY)
                                           : 0;
    const bool is_related = !request.category.empty() && r.listing->category != request.category;
    const bool is_other_job =
        is_related || (!request.subcategory.empty() && r.listing->subcategory != request.subcategory);
    return std::tuple(is_related && !config.blends_related,
                      is_other_job && request.sort == Sort::cheapest && !request.subcategory.empty(), first,
                      -r.score, std::string_view(r.provider->id), r.distance_km, price, r.listing);
  });
  return ranked;
}

std::vector<Ranked> rank_providers(const Providers& providers, const config::Config& config,
                                   const SearchRequest& request, const Condition& condition,
                                   const SortValue& sort_value) {
  std::set<const Provider*> seen;
  std::vector<Ranked> best;
  for (const Ranked& ranked : rank_listings(providers, config, request, condition, sort_value)) {
    if (seen.insert(ranked.provider).second) best.push_back(ranked);
  }
  return best;
}

RandomWorld::RandomWorld(std::uint64_t seed) : random_(seed) {
  // A pole, the date line, an H3 pentagon, Cali, or anywhere.
  const Place centers[] = {{89.999, 10},
                           {-0.01, 179.999},
                           {64.7, 10.536},
                           {3.45, -76.53},
                           {std::asin(uniform(-1, 1)) / kRadians, uniform(-180, 180)}};
  center_ = centers[std::min<std::size_t>(below(7), 4)];
  scale_km_ = std::pow(10, uniform(-2.3, 4.2));
  subcategories_ = chance(0.3) ? 60 : 3;
  for (int i = 0; i < 3; ++i) shared_places_.push_back(place());
}

Place RandomWorld::place() {
  if (shared_places_.size() == 3 && chance(0.2)) return shared_places_[below(3)];
  const double angle = scale_km_ * uniform() / 6371;
  const double bearing = uniform(0, 2 * std::numbers::pi);
  const double from = center_.lat * kRadians;
  const double lat = std::asin(std::clamp(
      std::sin(from) * std::cos(angle) + std::cos(from) * std::sin(angle) * std::cos(bearing), -1.0, 1.0));
  const double turn = std::atan2(std::sin(bearing) * std::sin(angle) * std::cos(from),
                                 std::cos(angle) - std::sin(from) * std::sin(lat));
  return {lat / kRadians, std::remainder(center_.lon + turn / kRadians, 360)};
}

std::string RandomWorld::config_patch() {
  std::array<double, 5> w{};
  for (double& weight : w) weight = chance(0.25) ? 0 : uniform(0.05, 1);
  w[below(5)] += 0.1;
  const double sum = std::ranges::fold_left(w, 0.0, std::plus());
  return fmt::format(
      R"({{"weights": {{"relevance": {{"distance": {}, "reputation": {}, "activity": {}, "category": {}, "availability": {}}}}},
          "distance": {{"curve": "{}"}}, "activity": {{"curve": "{}", "half_life_hours": {}}},
          "reputation": {{"estimator": "{}", "prior_mean": {}}}, "candidates": {{"resolution": {}, "rings": {}}},
          "category": {{"related": "{}"}},
          "market": {{"time_zone": "Europe/Madrid", "holidays": ["2026-12-03"]}},
          "affinities": [{{"categories": ["a", "b"], "value": 0.3}}, {{"categories": ["c", "a"], "value": 0.5}}]}})",
      w[0] / sum, w[1] / sum, w[2] / sum, w[3] / sum, w[4] / sum, chance(0.3) ? "linear" : "gaussian",
      chance(0.3) ? "step" : "exponential", uniform(30, 200), std::array{"beta", "bayes", "wilson"}[below(3)],
      uniform(1, 5), below(12), chance(0.15) ? std::to_string(below(4)) : "null",
      chance(0.3) ? "blend" : "after");
}

Provider RandomWorld::provider(std::string id) {
  Provider p{.id = std::move(id), .place = place(), .active = chance(0.95)};
  for (std::size_t count = chance(0.7) ? 1 : 2 + below(3); count > 0; --count) {
    Listing& listing = p.listings.emplace_back(category(), subcategory());
    if (chance(0.8)) listing.price = static_cast<double>(1 + below(30)) * 1000.1;
    if (chance(0.2)) listing.place = place();
    if (chance(0.3)) listing.unit = chance(0.5) ? "hora" : "visita";
    if (chance(0.3)) listing.id = "l" + std::to_string(count);
    if (chance(0.3)) listing.title = std::string(below(256), 't');
  }
  if (chance(0.3)) return p;
  for (double& count : p.stars) count = static_cast<double>(chance(0.5) ? 0 : below(12));
  // Often on a break of the step curve.
  if (chance(0.9))
    p.last_active =
        kStart - std::chrono::milliseconds(chance(0.3) ? 3'600'000 * below(25) : below(3'000'000'000));
  p.availability = chance(0.5) ? static_cast<double>(below(2)) : uniform();
  if (chance(0.3)) p.service_radius_km = std::max(0.001, scale_km_ * uniform());
  if (chance(0.4))
    p.hours = std::array{"Mo-Fr 08:30-18:00; PH off", "We-Sa 20:00-04:15", "Su 10:00-10:20; PH 06:00-23:00",
                         "off"}[below(4)];
  if (chance(0.6)) p.neighborhood = "n" + std::to_string(below(3));
  if (chance(0.6)) p.response_minutes = static_cast<double>(below(60)) * 1.1;
  if (chance(0.6)) p.completion_rate = static_cast<double>(below(101)) / 100;
  while (chance(0.5)) p.tags.push_back("t" + std::to_string(below(chance(0.6) ? 3 : 70)));
  return p;
}

SearchRequest RandomWorld::request() {
  SearchRequest r{
      .near = place(),
      .radius_km = std::clamp(scale_km_ * std::pow(10, uniform(-1, 0.6)), kMinRadiusKm, kMaxRadiusKm)};
  if (chance(0.85)) r.category = category();
  if (!r.category.empty()) r.subcategory = subcategory();
  r.sort = chance(0.5) ? Sort::relevance : static_cast<Sort>(below(5));
  r.limit = static_cast<int>(1 + below(chance(0.8) ? 20 : kMaxLimit));
  r.at = kStart + std::chrono::milliseconds(chance(0.4) ? 0 : below(700'000'000)) - (chance(0.1) ? 100h : 0h);
  r.strict = chance(0.1);
  r.available = chance(0.15);
  if (chance(0.1)) r.min_rating = static_cast<double>(2 + below(9)) / 2;
  if (chance(0.1)) r.min_price = static_cast<double>(below(15)) * 1000.1;
  if (chance(0.1)) r.max_price = static_cast<double>(15 + below(15)) * 1000.1;
  while (chance(0.12)) r.tags.push_back("t" + std::to_string(below(chance(0.6) ? 3 : 70)));
  while (chance(0.3)) r.exclude.push_back(std::to_string(below(100)));
  return r;
}

}  // namespace cerca::test
