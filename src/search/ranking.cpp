#include "search/ranking.h"

#include <algorithm>
#include <ranges>

#include "json/value.h"
#include "json/writer.h"
#include "schema/attributes.h"
#include "search/visibility.h"
#include "threads/work_limit.h"

namespace cerca::search {
namespace {

const LoadedModel* model_named(const View& view, std::int64_t id) {
  if (id == 0) return nullptr;
  const auto other = std::ranges::find(view.other_models, id, &LoadedModel::id);
  return other != view.other_models.end() ? other->get() : view.model.get();
}

// Where GCC knows that a text is short, it copies it with `rep movs`, which is several times slower than
// memcpy.
[[gnu::noinline]] void copy_text(std::string_view from, std::string& to) { to.append(from); }

std::string public_part_of(std::string_view attributes, const config::Privacy& privacy) {
  const auto all = privacy.public_attributes.empty() ? std::nullopt : schema::parse_attributes(attributes);
  if (!all) return {};
  return json::to_json([&](json::Writer& out) {
    all->for_each_field([&](const json::Value& attribute) {
      if (is_public(schema::field_named("attributes"), attribute.name(), privacy))
        out.escaped_key(attribute.name()).value(json::Raw{attribute.json()});
    });
  });
}

}  // namespace

Ranking::Ranking(const View& of_view, const SearchRequest& of_request, Time now, std::size_t depth,
                 const Cursor* cursor, bool is_pinned)
    : view(of_view), request(of_request) {
  const config::Config& config = *view.config;
  const LoadedModel* by = request.sort != Sort::relevance ? nullptr
                          : is_pinned                     ? model_named(view, cursor->model)
                                                          : view.model.get();
  // For the results, their JSON and their place in the log. Spent first, so that a long page leaves at once.
  threads::spend((request.explain ? 60 : 20) * depth);
  if (cursor != nullptr) depth += cursor->shown.size();
  if (by != nullptr) depth = std::max(depth, config.learning.window);

  if (is_pinned) {
    retrieve(now, cursor->radius_km, depth, &cursor->weights);
  } else {
    retrieve(now, request.radius_km.value_or(config.radius_km), depth, nullptr);
    if (request.widen) widen(now, depth);
  }
  if (by != nullptr) rerank(*by);
  if (cursor != nullptr) {
    erase_if(hits, [&](const index::Hit& hit) {
      return std::ranges::binary_search(cursor->shown, index::fingerprint_of(hit.provider->id()));
    });
  }
}

void Ranking::retrieve(Time now, double radius_km, std::size_t depth, const Signals* weights) {
  threads::spend(20 + 2 * (depth + request.exclude.size() + request.tags.size()));
  make_plan(view, request, now, radius_km, plan);
  if (weights != nullptr) plan.query.formula.weights = *weights;
  hits = best_by_formula(view, plan, depth);
}

void Ranking::widen(Time now, std::size_t depth) {
  const double most_km = view.config->widen_max_km;
  const auto is_full = [&] {
    return std::ssize(hits) >= request.limit || (!plan.named.empty() && hits.size() == plan.named.size());
  };
  double radius_km = plan.query.formula.radius_km;
  if (is_full() || radius_km >= most_km) return;

  // A filter that few pass makes each try a walk of the whole tree, so one walk says which radii to skip.
  // With a provider's name in the words, their meaning may change with the radius.
  if (!plan.query.filter.is_always_true() && plan.named.empty() && !plan.has_namesakes_elsewhere) {
    const index::Hits nearest =
        best_by_formula(view, nearest_first(plan, most_km), static_cast<std::size_t>(request.limit));
    if (std::ssize(nearest) < request.limit) {
      plan.query.formula.radius_km = most_km;
      const std::vector all(std::from_range, nearest | std::views::transform(&index::Hit::provider));
      hits = index::best_among(view.index, plan.query, all, depth);
      return;
    }
    while (2 * radius_km < nearest.back().distance_km) radius_km *= 2;
  }
  while (!is_full() && radius_km < most_km) {
    radius_km = std::min(2 * radius_km, most_km);
    retrieve(now, radius_km, depth, nullptr);
  }
}

// A gated provider keeps its place: no model may lift one whom customers have rated badly. Nor may it lift
// anyone out of their tier.
void Ranking::rerank(const LoadedModel& by) {
  std::vector<std::uint32_t> places;
  std::vector<float> rows;
  const std::size_t window = std::min(hits.size(), view.config->learning.window);
  threads::spend(window * (4 + (by.scorer ? by.scorer->steps_per_row() : 0)));
  places.reserve(window);
  rows.reserve(window * feature_table().size());
  for (std::uint32_t place = 0; place < window; ++place) {
    if (hits[place].provider->reputation->estimate.gate < 1) continue;
    places.push_back(place);
    append_features(feature_context(), hits[place], rows);
  }
  std::vector<float> scores(places.size(), NAN);
  try {
    if (by.scorer && !rows.empty()) by.scorer->score({rows, feature_table().size()}, scores);
  } catch (const std::exception&) {
    std::ranges::fill(scores, NAN);
  }
  model_failed = !std::ranges::all_of(scores, [](float score) { return std::isfinite(score); });
  if (model_failed) return;

  model = by.id;
  std::vector<std::tuple<std::uint8_t, float, std::uint32_t>> order(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) order[i] = {hits[places[i]].tier, -scores[i], places[i]};
  std::ranges::sort(order);
  const std::vector<index::Hit> by_formula(hits.begin(), hits.begin() + static_cast<std::ptrdiff_t>(window));
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto [tier, negated_score, place] = order[i];
    hits[places[i]] = by_formula[place];
    hits[places[i]].model_score = -negated_score;
  }
}

const FeatureContext& Ranking::feature_context() const {
  return feature_context_ ? *feature_context_
                          : feature_context_.emplace(view, request, request.at.value_or(plan.query.at));
}

void Ranking::describe(const index::Hit& hit, bool explain, SearchResult& result) const {
  const index::IndexedProvider& provider = *hit.provider;
  const index::Spelling& spelling = view.index.spelling_of(*hit.listing);
  const stats::History& history = provider.reputation->history;
  threads::spend((provider.name().size() + provider.attributes().size()) / 16);
  copy_text(provider.id(), result.id);
  copy_text(provider.name(), result.name);
  result.score = hit.score;
  if (!std::isnan(hit.model_score)) result.model_score = hit.model_score;
  result.distance_km = hit.distance_km;
  result.category.append(spelling.category);
  result.subcategory.append(spelling.subcategory);
  if (!spelling.unit.empty()) result.unit = spelling.unit;
  if (const auto [id, title] = provider.texts_of(*hit.listing); !id.empty() || !title.empty()) {
    result.listing_id = id;
    result.title = title;
  }
  result.match = hit.match;
  if (hit.listing->price != index::kInfinity) result.price = hit.listing->price;
  if (history.count > 0) result.rating = history.mean;
  result.rating_count = history.count;
  if (!provider.attributes().empty())
    result.attributes = request.public_only ? public_part_of(provider.attributes(), view.config->privacy)
                                            : provider.attributes();
  if (request.coordinates) result.place = geo::to_place(hit.listing->point);
  if (!explain) return;
  result.explanation = {hit.signals, plan.query.formula.weights, provider.reputation->estimate.gate};
  append_features(feature_context(), hit, result.explanation->features);
}

}  // namespace cerca::search
