#include "cerca/simulation.h"

#include <fmt/format.h>

#include <algorithm>

#include "cerca/learning.h"
#include "cerca/log.h"
#include "cerca/marketplace.h"
#include "cerca/store.h"
#include "learn/customers.h"
#include "synthetic/marketplace.h"

namespace cerca {
namespace {

// Records move only between searches, so that a seed always gives the same history.
constexpr std::size_t kSearchesBetweenUpdates = 100;
constexpr std::size_t kRecurringNeeds = 3;

double attention(std::size_t place) { return std::pow(static_cast<double>(place) + 1, -0.9); }
// Of going on from a click to a contact, and from a contact to a hire.
double persistence(double liking) { return 0.25 + 0.5 * liking; }

Engine open_simulated(const std::string& db, const std::atomic<Time>& clock) {
  const bool is_new = !store_exists(db);
  if (!is_new && !is_simulated(Engine::open(db, {.load_index = false}))) {
    throw Error("store_is_real", {{"store", without_passwords(db)}});
  }
  Engine engine = Engine::open(db, {.create = true,
                                    .load_index = false,
                                    .log = true,
                                    .clock = [&] { return clock.load(); },
                                    .onnx_runtime = onnx_runtime(),
                                    .updates_records = false});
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
    engine_.configure({std::string(learn::fields_of_simulated_providers())});
    for (synthetic::Marketplace marketplace(seed, end_); all.size() < providers;) {
      Provider& provider = all.emplace_back(marketplace.next_provider());
      provider.attributes = learn::attributes_of_simulated_provider(provider.id);
    }
  }
  engine_.import([&, next = all.begin()]() mutable {
    return next != all.end() ? std::optional(as_update(*next++)) : std::nullopt;
  });
}

double Simulation::appeal(std::string_view user_id, const SearchResult& result) const {
  return 1 / (1 + std::exp(-learn::Customer{taste_, user_id, hired_}.utility(result)));
}

double Simulation::expected_hires(const SearchRequest& request, std::span<const SearchResult> page) const {
  double hires = 0;
  for (std::size_t place = 0; place < std::min<std::size_t>(page.size(), 10); ++place) {
    const double liking = appeal(request.user_id, page[place]);
    hires += attention(place) * liking * persistence(liking) * persistence(liking);
  }
  return hires;
}

SearchRequest Simulation::next_request(std::mt19937_64& random) const {
  std::string user = fmt::format("simulated-{}", random() % users_);
  const auto need_for = [&](const std::string& trait) -> const Need& {
    return needs_[comes_back(taste_) ? static_cast<std::size_t>(learn::trait_of(user, trait) *
                                                                static_cast<double>(needs_.size()))
                                     : random() % needs_.size()];
  };
  const Need& where = need_for("home");
  const Need& what = need_for(fmt::format("need {}", random() % kRecurringNeeds));
  std::normal_distribution offset(0.0, 0.003);
  // Providers' activity is as of the end, so every search is scored then, at some hour of that day.
  return {.near = {std::clamp(where.place.lat + offset(random), -90.0, 90.0),
                   std::remainder(where.place.lon + offset(random), 360)},
          .category = what.category,
          .subcategory = what.subcategory,
          .at = end_ + std::chrono::minutes(random() % 1440),
          .user_id = std::move(user),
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
    const double liking = appeal(request.user_id, result);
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
    if (comes_back(taste_)) hired_.emplace(request.user_id, result.id);
    if (!happens(0.5)) continue;
    // Where position is all, so must the stars be blind.
    const double usual =
        taste_ == Taste::position || taste_ == Taste::formula ? 4.3 : result.rating.value_or(4.3);
    const double satisfaction =
        learn::Customer{taste_, request.user_id, hired_}.satisfaction_with(result.id).value_or(
            std::normal_distribution(usual + 0.2, 0.8)(random_));
    const double stars = std::clamp(std::round(satisfaction), 1.0, 5.0);
    engine_.write(Rating{fmt::format("{}-{}", response.search_id, place), result.id, stars,
                         response.search_id, request.user_id});
  }
  engine_.record(events, {});
}

Traffic Simulation::run(std::size_t searches, std::chrono::milliseconds duration, std::size_t users) {
  Traffic traffic;
  users_ = users;
  const Time start = clock_;
  for (std::size_t i = 1; i <= searches; ++i) {
    clock_ = start +
             std::chrono::milliseconds(std::llround(static_cast<double>(duration.count()) *
                                                    static_cast<double>(i) / static_cast<double>(searches)));
    act(next_request(random_), traffic);
    if (i % kSearchesBetweenUpdates == 0 || i == searches) update_records(engine_);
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
    forecast.served += share * expected_hires(request, engine_.search(request).results);
    request.limit = 100;
    std::vector<SearchResult> results = engine_.search(request).results;
    std::ranges::stable_sort(results, std::greater(), &SearchResult::score);
    forecast.formula += share * expected_hires(request, results);
    std::ranges::stable_sort(results, std::greater(),
                             [&](const SearchResult& result) { return appeal(request.user_id, result); });
    forecast.best += share * expected_hires(request, results);
  }
  return forecast;
}

}  // namespace cerca
