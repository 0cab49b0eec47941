#include "search/search.h"

#include <algorithm>
#include <random>
#include <ranges>

#include "search/feature_rows.h"

#include "search/ranking.h"

namespace cerca::search {
namespace {

struct Placed {
  const Ranking* ranking;
  const index::Hit* hit;
  bool explored = false;
};

using Page = boost::container::small_vector<Placed, 12>;

// In each round a coin says who picks first, and each side then picks its best that is not yet on the page.
Page team_draft(const Ranking& home, const Ranking& rival, std::size_t size, std::uint64_t seed) {
  const std::array<const Ranking*, 2> sides{&home, &rival};
  std::array<std::size_t, 2> next{};
  std::array<std::size_t, 2> picks{};
  std::minstd_rand coin(seed);
  Page page;
  const auto has_more = [&](std::size_t side) {
    const index::Hits& hits = sides[side]->hits;
    const auto is_taken = [&](const Placed& placed) {
      return placed.hit->provider->id() == hits[next[side]].provider->id();
    };
    while (next[side] < hits.size() && std::ranges::any_of(page, is_taken)) ++next[side];
    return next[side] < hits.size();
  };
  while (page.size() < size) {
    std::size_t side =
        picks[0] != picks[1] ? static_cast<std::size_t>(picks[1] < picks[0]) : coin() >> 20 & 1;
    if (!has_more(side)) side = 1 - side;
    if (!has_more(side)) break;
    page.push_back({sides[side], &sides[side]->hits[next[side]]});
    ++picks[side];
  }
  return page;
}

// Whoever is pushed off the page has not been shown, and so opens the next.
void explore(const Ranking& ranking, std::size_t limit, std::uint64_t seed,
             std::optional<index::Hit>& newcomer, Page& page) {
  const std::optional<std::size_t> position = ranking.view.config->exploration_position;
  if (!position || *position > limit || page.size() <= limit || ranking.request.sort != Sort::relevance ||
      ranking.plan.query.words)
    return;
  std::vector<const index::IndexedProvider*> shown(limit);
  for (std::size_t i = 0; i < limit; ++i) shown[i] = ranking.view.index.find(page[i].hit->provider->id());
  newcomer = ranking.draw_newcomer(seed, shown);
  if (newcomer)
    page.insert(page.begin() + static_cast<std::ptrdiff_t>(*position - 1), {&ranking, &*newcomer, true});
}

void report_served(const Ranking& ranking, const SearchRequest& asked, const Page& page,
                   std::size_t shown_before, const SearchResponse& response, const Context& context) {
  Impression impression{.time = context.now,
                        .cell = ranking.feature_context().user_cell,
                        .model = ranking.model,
                        .category = ranking.request.category,
                        .subcategory = ranking.request.subcategory,
                        .radius_km = response.radius_km,
                        .notice = response.notice.transform([](const Notice& notice) { return notice.code; }),
                        .first_position = static_cast<std::uint32_t>(shown_before + 1),
                        .is_ordered_by_words = ranking.plan.query.words || !ranking.lifted.empty() ||
                                               ranking.request.sort != asked.sort};
  impression.shown.reserve(page.size());
  for (const auto& [side, hit, explored] : page) {
    impression.shown.push_back(
        {hit->provider->id(), side != &ranking, explored, static_cast<float>(hit->score), hit->model_score,
         hit->idle_hours == index::kInfinity ? NAN : static_cast<float>(hit->idle_hours),
         static_cast<float>(hit->signals.distance), static_cast<float>(hit->signals.reputation)});
  }
  const Fields every_field{ranking.view.index, *ranking.view.config, false};
  FeatureRecorder recorder(every_field, impression.feature_values, impression.more_features);
  for (const auto run :
       page | std::views::chunk_by([](const Placed& a, const Placed& b) { return a.ranking == b.ranking; })) {
    boost::container::small_vector<const index::Hit*, 12> hits;
    for (const Placed& placed : run) hits.push_back(placed.hit);
    recorder.add(run[0].ranking->feature_context(), {hits.data(), hits.size()});
  }
  context.on_served(impression);
}

std::uint64_t seed_for(const SearchRequest& request, Time now) {
  return text::stable_hash(request.user_id, static_cast<std::uint64_t>(now.time_since_epoch().count()) ^
                                                std::bit_cast<std::uint64_t>(request.near.lat)) >>
         32;
}

}  // namespace

SearchResponse search(const View& view, const SearchRequest& request, const Context& context) {
  check_request(request);
  const auto limit = static_cast<std::size_t>(request.limit);
  const bool is_first = request.cursor.empty();
  Cursor cursor = is_first ? Cursor{.at = std::min(context.now, request.at.value_or(context.now))}
                           : decode_cursor(request, context.secret);
  std::ranges::sort(cursor.shown);
  const std::size_t shown_before = cursor.shown.size();
  if (is_first && (context.rival != nullptr || view.config->exploration_position))
    cursor.seed = seed_for(request, context.on_served ? context.now : request.at.value_or(context.now));

  // One more than a page tells whether there is another.
  Ranking ranking(view, request, cursor.at, limit + 1, is_first ? nullptr : &cursor, !is_first);
  std::unique_ptr<Ranking> rival;
  Page page;
  if (context.rival != nullptr) {
    rival = std::make_unique<Ranking>(*context.rival, request, cursor.at, limit + 1, &cursor);
    page = team_draft(ranking, *rival, limit + 1, cursor.seed + shown_before * 0x9e3779b9);
  } else {
    for (std::size_t i = 0; i < std::min(ranking.hits.size(), limit + 1); ++i)
      page.push_back({&ranking, &ranking.hits[i]});
  }
  std::optional<index::Hit> newcomer;
  if (is_first) explore(ranking, limit, cursor.seed, newcomer, page);
  const bool has_more = page.size() > limit;
  if (has_more) page.resize(limit);

  SearchResponse response;
  response.radius_km = ranking.plan.query.formula.radius_km;
  response.results.reserve(page.size());
  // The walk has read no text of theirs, and each would otherwise be waited for in turn.
  for (const Placed& placed : page) {
    const index::IndexedProvider& provider = *placed.hit->provider;
    for (const char* text :
         {provider.id().begin(), provider.attributes().begin(), provider.attributes().end()})
      __builtin_prefetch(text);
  }
  for (const auto& [side, hit, explored] : page) {
    side->describe(*hit, request.explain, response.results.emplace_back());
    response.results.back().explored = explored;
  }
  if (has_more && shown_before + limit <= kMaxPagingDepth) {
    cursor.radius_km = response.radius_km;
    cursor.weights = ranking.plan.query.formula.weights;
    cursor.model = ranking.model;
    if (ranking.interpretation) cursor.choices = ranking.interpretation->choices();
    for (const Placed& placed : page)
      cursor.shown.push_back(index::fingerprint_of(placed.hit->provider->id()));
    response.next_cursor = encode_cursor(cursor, request, context.secret);
  }
  if (rival) response.radius_km = std::max(response.radius_km, rival->plan.query.formula.radius_km);
  if (request.facets || request.total || !request.facet_fields.empty()) {
    Facets facets = count_facets(ranking);
    if (request.total) response.total = facets.providers;
    if (!facets.counted.empty()) response.facets = std::move(facets);
  }
  if (is_first) response.notice = notice_for(ranking, request, response.results);
  if (context.model_failures != nullptr && (ranking.model_failed || (rival && rival->model_failed)))
    ++*context.model_failures;
  if (context.on_served) report_served(ranking, request, page, shown_before, response, context);
  if (!ranking.interpretation) return response;
  response.understood = std::move(ranking.interpretation->understood);
  if (!response.results.empty() && response.results[0].match == Match::name)
    response.understood->name = response.results[0].name;
  return response;
}

}  // namespace cerca::search
