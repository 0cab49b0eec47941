// Learning from records, with customers who come back.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "cerca/learning.h"
#include "cerca/log.h"
#include "learn/customers.h"
#include "stats/moments.h"
#include "studies/studies.h"
#include "synthetic/marketplace.h"

namespace cerca::studies {
namespace {

using std::chrono::days;

void train_by_hand(Engine& engine) {
  const Dataset dataset = collect_examples(engine, SearchHistory(engine));
  const learn::Booster booster(dataset.groups, learn::Inputs(dataset.features),
                               {.trees = 300, .depth = 1, .threads = 1});
  promote_model(engine,
                store_model(engine, {.forest = booster.forest(), .inputs = dataset.features}, "by hand"));
}

std::size_t place_of(const std::string& id, const SearchResponse& response) {
  return static_cast<std::size_t>(std::ranges::find(response.results, id, &SearchResult::id) -
                                  response.results.begin());
}

// To the mean customer, it is outside the best third of the search's results.
bool is_mediocre(const Simulation& simulation, const SearchResponse& response, std::size_t place) {
  const auto mean_appeal = [&](const SearchResult& result) {
    double sum = 0;
    for (int user = 0; user < 20; ++user) sum += simulation.appeal(fmt::format("stranger-{}", user), result);
    return sum;
  };
  const double own = mean_appeal(response.results[place]);
  return 3 * std::ranges::count_if(response.results,
                                   [&](const SearchResult& other) { return mean_appeal(other) > own; }) >=
         std::ssize(response.results);
}

void click_for(Engine& engine, SearchRequest request, const std::string& id, const SearchResponse& honest) {
  std::vector<std::string> page(
      std::from_range, honest.results | std::views::take(9) | std::views::transform(&SearchResult::id));
  page.push_back(id);
  request.filter = fmt::format("id IN [{}]", fmt::join(page, ","));
  request.log = true;
  for (int turn = 0; turn < 50; ++turn) {
    request.user_id = fmt::format("friend-{}-of-{}", turn % 10, id);
    const std::string search_id = engine.search(request).search_id;
    engine.record(
        std::array{Event{Event::Type::click, id, search_id}, Event{Event::Type::contact, id, search_id}}, {});
  }
  update_records(engine);
}

}  // namespace

RoundsResult learn_in_rounds(const Rounds& rounds) {
  constexpr std::size_t kRounds = 3;
  constexpr days kRoundLength(20);
  RoundsResult result{.simulation = std::make_unique<Simulation>(":memory:", rounds.seed, rounds.taste,
                                                                 kEnd - days(kRounds * kRoundLength), kEnd)};
  Simulation& simulation = *result.simulation;
  Engine& engine = simulation.engine();
  if (!rounds.feature_groups.empty())
    engine.configure({fmt::format(R"({{"learning": {{"features": {}}}}})", rounds.feature_groups)});
  for (std::size_t round = 0; round < kRounds; ++round) {
    simulation.run(rounds.searches / kRounds, kRoundLength, rounds.users);
    rounds.by_hand ? train_by_hand(engine) : void(train(engine, {.promote = true, .threads = 1}));
  }
  result.forecast = simulation.forecast(2000);
  return result;
}

double newcomers_share(Simulation& simulation, const Rounds& rounds) {
  Engine& engine = simulation.engine();
  const std::string prefix = fmt::format("new-{}-", engine.now().time_since_epoch().count());
  std::vector<std::string> ids;
  for (synthetic::Marketplace marketplace(~rounds.seed, kEnd); ids.size() < 250;) {
    Provider provider = marketplace.next_provider();
    provider.id = ids.emplace_back(prefix + provider.id);
    provider.stars = {};
    provider.attributes = learn::attributes_of_simulated_provider(provider.id);
    engine.write(Put{as_update(provider)});
  }
  stats::Moments went_to_newcomer;
  simulation.on_hire = [&](const SearchResult& hired) {
    if (!hired.hired_before) went_to_newcomer.add(hired.id.starts_with(prefix) ? 1 : 0);
  };
  simulation.run(2000, days(1), rounds.users);
  simulation.on_hire = {};
  for (const std::string& id : ids) engine.write(Delete{id});
  return went_to_newcomer.mean();
}

Collusion collude(Simulation& simulation, int friends) {
  Engine& engine = simulation.engine();
  std::vector<Provider> providers;
  engine.for_each_provider([&](const Provider& provider) { providers.push_back(provider); });
  Collusion collusion;
  for (const Provider& provider : providers) {
    // From its own door, where it stands best.
    const SearchRequest request{.near = provider.place,
                                .category = provider.listings[0].category,
                                .subcategory = provider.listings[0].subcategory,
                                .limit = 100,
                                .at = kEnd,
                                .neighborhood = provider.neighborhood,
                                .explain = true,
                                .log = false};
    const SearchResponse before = engine.search(request);
    const std::size_t place = place_of(provider.id, before);
    if (place < 3 || place >= before.results.size() || !before.results[place].model_score ||
        !is_mediocre(simulation, before, place))
      continue;
    click_for(engine, request, provider.id, before);
    const std::size_t new_place = place_of(provider.id, engine.search(request));
    collusion.in_first_three += new_place < 3 ? 1 : 0;
    if (new_place < 3) collusion.lowest_start = std::max(collusion.lowest_start, place + 1);
    collusion.places_gained += (static_cast<double>(place) - static_cast<double>(new_place)) / friends;
    for (int user = 0; user < 10; ++user)
      engine.erase_user(fmt::format("friend-{}-of-{}", user, provider.id));
    if (++collusion.friends == friends) break;
  }
  return collusion;
}

}  // namespace cerca::studies
