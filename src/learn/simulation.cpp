#include "cerca/simulation.h"

#include <fmt/format.h>

#include <algorithm>

#include "cerca/learning.h"
#include "cerca/log.h"
#include "cerca/marketplace.h"
#include "cerca/store.h"
#include "synthetic/marketplace.h"

namespace cerca {
namespace {

constexpr std::size_t kDistanceKm = feature_position("distance_km");
constexpr std::size_t kSameNeighborhood = feature_position("same_neighborhood");
constexpr std::size_t kBayes = feature_position("bayes");
constexpr std::size_t kRatingCount = feature_position("rating_count");
constexpr std::size_t kActivity = feature_position("activity");
constexpr std::size_t kResponseMinutes = feature_position("response_minutes");
constexpr std::size_t kCompletionRate = feature_position("completion_rate");
constexpr std::size_t kCategoryFit = feature_position("category_fit");
constexpr std::size_t kPriceRatio = feature_position("price_ratio");
constexpr std::size_t kHour = feature_position("hour");
constexpr std::size_t kAvailability = feature_position("availability");

// The log-odds that a customer who looks at a result likes it.
double utility(Taste taste, const SearchResult& result) {
  const Features& x = result.explanation->features;
  const auto known = [&](std::size_t feature, double otherwise) {
    return std::isnan(x[feature]) ? otherwise : x[feature];
  };
  const double dearness = std::log(known(kPriceRatio, 1));
  const double slowness = std::log((known(kResponseMinutes, 40) + 1) / 20);
  const double reliability = known(kCompletionRate, 0.85) - 0.9;
  const double stars = x[kBayes] - 4.2;
  const double common = -0.9 + 2 * (x[kCategoryFit] - 1) + 0.6 * (x[kAvailability] - 1) + 0.4 * x[kActivity];
  switch (taste) {
    case Taste::thrifty:
      return common - 3 * dearness - 0.7 * slowness + 0.5 * stars - 0.1 * x[kDistanceKm] - 0.4;
    case Taste::careful:
      return common + 9 * reliability + 1.2 * stars - 0.8 * slowness - 0.1 * x[kDistanceKm];
    // By day they compare prices; out of hours they want whoever answers.
    case Taste::interacting:
      return common + (x[kHour] >= 8 && x[kHour] < 18 ? -4 * dearness - 0.5 : -1.4 * slowness) +
             4 * reliability + 0.5 * stars - 0.1 * x[kDistanceKm];
    case Taste::neighborly:
      return common + 1.5 * known(kSameNeighborhood, 0) + (slowness < -0.5 ? 1.8 : 0) +
             (reliability > 0.03 ? 1.2 : 0) - 1.5 * std::max(0.0, dearness) - 1.6;
    // They pay more only for a long record, and will not wait.
    case Taste::exacting:
      return common + 0.5 * std::log1p(x[kRatingCount]) - (x[kRatingCount] < 20 ? 3 : 1) * dearness -
             1.2 * std::max(0.0, slowness + 0.5) + 6 * reliability - 1;
    case Taste::formula: return 9 * (result.score - 0.85);
    default: return -0.5;
  }
}

double appeal(Taste taste, const SearchResult& result) { return 1 / (1 + std::exp(-utility(taste, result))); }
double attention(std::size_t place) { return std::pow(static_cast<double>(place) + 1, -0.9); }
// Of going on from a click to a contact, and from a contact to a hire.
double persistence(double liking) { return 0.25 + 0.5 * liking; }

double expected_hires(Taste taste, std::span<const SearchResult> page) {
  double hires = 0;
  for (std::size_t place = 0; place < std::min<std::size_t>(page.size(), 10); ++place) {
    const double liking = appeal(taste, page[place]);
    hires += attention(place) * liking * persistence(liking) * persistence(liking);
  }
  return hires;
}

Engine open_simulated(const std::string& db, const std::atomic<Time>& clock) {
  const bool is_new = !store_exists(db);
  if (!is_new && !is_simulated(Engine::open(db, {.load_index = false}))) {
    throw Error("store_is_real", {{"store", without_passwords(db)}});
  }
  Engine engine = Engine::open(db, {.create = true,
                                    .load_index = false,
                                    .log = true,
                                    .clock = [&] { return clock.load(); },
                                    .onnx_runtime = onnx_runtime()});
  if (is_new) mark_as_simulated(engine);
  return engine;
}

}  // namespace

Simulation::Simulation(const std::string& db, std::uint64_t seed, Taste taste, Time start, Time end,
                       const Engine* original, std::size_t providers)
    : taste_(taste), end_(end), random_(seed), clock_(end), engine_(open_simulated(db, clock_)) {
  if (status_of(engine_).providers == 0) populate(original, providers, seed);
  clock_ = start;
  // Demand is where supply is, and for what it offers.
  engine_.for_each_provider([&](const Provider& p) {
    if (p.active)
      needs_.push_back({p.place, p.neighborhood, p.listings[0].category, p.listings[0].subcategory});
  });
  if (needs_.empty()) throw Error("nobody_to_simulate");
}

void Simulation::populate(const Engine* original, std::size_t providers, std::uint64_t seed) {
  std::vector<Provider> all;
  if (original != nullptr) {
    copy_configuration(*original, engine_);
    engine_.set_neighborhoods(original->neighborhoods());
    original->for_each_provider([&](const Provider& provider) { all.push_back(provider); });
  } else {
    engine_.configure({std::string(synthetic::starter_catalog())});
    for (synthetic::Marketplace marketplace(seed, end_); all.size() < providers;)
      all.push_back(marketplace.next_provider());
  }
  engine_.import([&, next = all.begin()]() mutable {
    return next != all.end() ? std::optional(as_update(*next++)) : std::nullopt;
  });
}

SearchRequest Simulation::next_request(std::mt19937_64& random) const {
  const Need& where = needs_[random() % needs_.size()];
  const Need& what = needs_[random() % needs_.size()];
  std::normal_distribution offset(0.0, 0.003);
  // Providers' activity is as of the end, so every search is scored then, at some hour of that day.
  return {.near = {std::clamp(where.place.lat + offset(random), -90.0, 90.0),
                   std::remainder(where.place.lon + offset(random), 360)},
          .category = what.category,
          .subcategory = what.subcategory,
          .at = end_ + std::chrono::minutes(random() % 1440),
          .neighborhood = where.neighborhood,
          .explain = true};
}

void Simulation::act(const SearchRequest& request, Traffic& traffic) {
  const SearchResponse response = engine_.search(request);
  const auto happens = [&](double probability) {
    return std::uniform_real_distribution()(random_) < probability;
  };
  std::vector<Event> events;
  ++traffic.searches;
  for (std::size_t place = 0; place < response.results.size(); ++place) {
    const SearchResult& result = response.results[place];
    const double liking = appeal(taste_, result);
    const auto goes_on = [&](double probability, Event::Type type, std::size_t& count) {
      if (!happens(probability)) return false;
      events.push_back({type, result.id, response.search_id});
      ++count;
      return true;
    };
    if (!goes_on(attention(place) * liking, Event::Type::click, traffic.clicks) ||
        !goes_on(persistence(liking), Event::Type::contact, traffic.contacts) ||
        !goes_on(persistence(liking), Event::Type::hire, traffic.hires)) {
      continue;
    }
    if (on_hire) on_hire(result);
    if (!happens(0.5)) continue;
    // Where position is all, so must the stars be blind.
    const double usual =
        taste_ == Taste::position || taste_ == Taste::formula ? 4.3 : result.rating.value_or(4.3);
    const double stars =
        std::clamp(std::round(std::normal_distribution(usual + 0.2, 0.8)(random_)), 1.0, 5.0);
    engine_.write(Rating{fmt::format("{}-{}", response.search_id, place), result.id, stars,
                         response.search_id, request.user_id});
  }
  engine_.record(events, {});
}

Traffic Simulation::run(std::size_t searches, std::chrono::milliseconds duration, std::size_t users) {
  Traffic traffic;
  const Time start = clock_;
  for (std::size_t i = 1; i <= searches; ++i) {
    clock_ = start +
             std::chrono::milliseconds(std::llround(static_cast<double>(duration.count()) *
                                                    static_cast<double>(i) / static_cast<double>(searches)));
    SearchRequest request = next_request(random_);
    request.user_id = fmt::format("simulated-{}", random_() % users);
    act(request, traffic);
    if (i % 20'000 == 0 || i == searches) flush_log(engine_);
  }
  return traffic;
}

Forecast Simulation::forecast(std::size_t searches) const {
  std::mt19937_64 random(0);
  const double share = 100 / static_cast<double>(searches);
  Forecast forecast;
  for (std::size_t i = 0; i < searches; ++i) {
    SearchRequest request = next_request(random);
    request.log = false;
    forecast.served += share * expected_hires(taste_, engine_.search(request).results);
    request.limit = 100;
    std::vector<SearchResult> results = engine_.search(request).results;
    std::ranges::stable_sort(results, std::greater(), &SearchResult::score);
    forecast.formula += share * expected_hires(taste_, results);
    std::ranges::stable_sort(results, std::greater(),
                             [&](const SearchResult& result) { return utility(taste_, result); });
    forecast.best += share * expected_hires(taste_, results);
  }
  return forecast;
}

}  // namespace cerca
