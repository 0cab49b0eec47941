#include "search/ranking.h"

#include <algorithm>
#include <ranges>

#include "json/value.h"
#include "json/writer.h"
#include "schema/attributes.h"
#include "search/feature_rows.h"
#include "search/highlights.h"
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
  std::string shown = json::to_json([&](json::Writer& out) {
    all->for_each_field([&](const json::Value& attribute) {
      if (is_public(schema::field_named("attributes"), attribute.name(), privacy))
        out.escaped_key(attribute.name()).value(json::Raw{attribute.json()});
    });
  });
  // An empty object would tell that it has private ones.
  return shown == "{}" ? std::string() : shown;
}

}  // namespace

Ranking::Ranking(const View& of_view, const SearchRequest& asked, Time now, std::size_t depth,
                 const Cursor* cursor, bool is_pinned, Interpretation::As as)
    : view(of_view),
      interpretation(text::trim(asked.text).empty() ? nullptr
                                                    : std::make_unique<Interpretation>(view, asked, now, as)),
      request(interpretation ? interpretation->request : asked),
      history(view.history_for(asked)) {
  // For the results, their JSON and their place in the log. Spent first, so that a long page leaves at once.
  threads::spend((request.explain ? 60 : 20) * depth);
  if (history != nullptr) __builtin_prefetch(history);
  const Retrieval retrieval{now, depth + (cursor != nullptr ? cursor->shown.size() : 0),
                            is_pinned ? cursor : nullptr};
  interpretation ? find_by_words(retrieval) : find(retrieval);
  if (history != nullptr) __builtin_prefetch(history->hires.data());
  if (const LoadedModel* by = model_to_use(retrieval)) rerank(*by);
  if (!lifted.empty()) put_lifted_first();
  // For their highlights.
  if (plan.query.words)
    plan.query.words->search->prefetch(hits | std::views::transform(&index::Hit::provider));
  if (cursor != nullptr) {
    erase_if(hits, [&](const index::Hit& hit) {
      return std::ranges::binary_search(cursor->shown, index::fingerprint_of(hit.provider->id()));
    });
  }
}

const LoadedModel* Ranking::model_to_use(const Retrieval& retrieval) const {
  if (request.sort != Sort::relevance || is_held_out(*view.config, request)) return nullptr;
  return retrieval.pinned != nullptr ? model_named(view, retrieval.pinned->model) : view.model.get();
}

std::size_t Ranking::depth_of(const Retrieval& retrieval) const {
  return std::max(retrieval.depth, model_to_use(retrieval) != nullptr ? view.config->learning.window : 0);
}

void Ranking::find(const Retrieval& retrieval) {
  if (retrieval.pinned != nullptr) return retrieve(retrieval, retrieval.pinned->radius_km);
  retrieve(retrieval, request.radius_km.value_or(view.config->radius_km));
  if (request.widen) widen(retrieval);
}

void Ranking::retrieve(const Retrieval& retrieval, double radius_km) {
  const std::size_t depth = depth_of(retrieval);
  threads::spend(20 + 2 * (depth + request.exclude.size() + request.tags.size()));
  make_plan(view, request, retrieval.now, radius_km, plan);
  if (interpretation) refine(interpretation->refinements, plan);
  if (retrieval.pinned != nullptr) plan.query.formula.weights = retrieval.pinned->weights;
  hits = best_by_formula(view, plan, depth);
}

void Ranking::widen(const Retrieval& retrieval) {
  const double most_km = view.config->widen_max_km;
  const auto is_full = [&] { return std::ssize(hits) >= request.limit; };
  double radius_km = plan.query.formula.radius_km;
  if (is_full() || radius_km >= most_km) return;

  // A filter that few pass makes each try a walk of the whole tree, so one walk says which radii to skip.
  if (!plan.query.filter.is_always_true() || plan.query.words) {
    const index::Hits nearest =
        best_by_formula(view, nearest_first(plan, most_km), static_cast<std::size_t>(request.limit));
    if (std::ssize(nearest) < request.limit) {
      plan.query.formula.radius_km = most_km;
      const std::vector all(std::from_range, nearest | std::views::transform(&index::Hit::provider));
      hits = index::best_among(view.index, plan.query, all, depth_of(retrieval));
      return;
    }
    while (2 * radius_km < nearest.back().distance_km) radius_km *= 2;
  }
  while (!is_full() && radius_km < most_km) {
    radius_km = std::min(2 * radius_km, most_km);
    retrieve(retrieval, radius_km);
  }
}

// Whoever the user hired and rated well joins the end of a full window, unless a lower tier or a better match
// would have to give way. Returns the window's new size.
std::size_t Ranking::add_favourites(std::size_t window) {
  if (history == nullptr || hits.size() < window) return std::min(hits.size(), window);
  std::vector<const index::IndexedProvider*> outside;
  for (const feedback::PastHire& hire : history->hires) {
    if (!hire.was_rated_well() || !view.records.is_of_present_holder(hire)) continue;
    threads::spend(4);
    const index::IndexedProvider* provider = view.index.find(hire.provider_id);
    if (provider != nullptr &&
        !std::ranges::contains(hits | std::views::take(window), provider, &index::Hit::provider))
      outside.push_back(provider);
  }
  if (outside.empty()) return window;
  for (const index::Hit& favourite : index::best_among(view.index, plan.query, outside, outside.size())) {
    const index::Hit& last = hits[window - 1];
    if (favourite.is_gated() || favourite.tier != last.tier || favourite.words_rank != last.words_rank)
      continue;
    erase_if(hits, [&](const index::Hit& hit) { return hit.provider == favourite.provider; });
    hits.insert(hits.begin() + static_cast<std::ptrdiff_t>(window++), favourite);
  }
  return window;
}

// A gated provider keeps its place: no model may lift one whom customers have rated badly. Nor may it lift
// anyone out of their tier, or past a better match for the words.
void Ranking::rerank(const LoadedModel& by) {
  const std::size_t window = add_favourites(view.config->learning.window);
  threads::spend(window * (2 + by.inputs.count / 7 + (by.scorer ? by.scorer->steps_per_row() : 0)));
  std::vector<std::uint32_t> places;
  std::vector<const index::Hit*> movable;
  places.reserve(window);
  movable.reserve(window);
  for (std::uint32_t place = 0; place < window; ++place) {
    if (hits[place].is_gated()) continue;
    places.push_back(place);
    movable.push_back(&hits[place]);
  }
  const std::vector<float> rows = input_rows(feature_context(), by.inputs, movable);
  std::vector<float> scores(places.size(), NAN);
  try {
    if (by.scorer && !rows.empty()) by.scorer->score({rows, by.inputs.count}, scores);
  } catch (const std::exception&) {
    std::ranges::fill(scores, NAN);
  }
  model_failed = !std::ranges::all_of(scores, [](float score) { return std::isfinite(score); });
  if (model_failed) return;

  model = by.id;
  hides_model_scores_ =
      request.public_only && takes_hidden_field(by.inputs, {view.index, *view.config, true});
  std::vector<std::tuple<std::uint64_t, float, std::uint32_t>> order(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const index::Hit& hit = hits[places[i]];
    order[i] = {std::uint64_t{hit.tier} << 32 | ~hit.words_rank, -scores[i], places[i]};
  }
  std::ranges::sort(order);
  const std::vector<index::Hit> by_formula(hits.begin(), hits.begin() + static_cast<std::ptrdiff_t>(window));
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto [group, negated_score, place] = order[i];
    hits[places[i]] = by_formula[place];
    hits[places[i]].model_score = -negated_score;
  }
}

const FeatureContext& Ranking::feature_context() const {
  if (feature_context_) return *feature_context_;
  const index::WordSearch* words =
      interpretation && interpretation->search ? &*interpretation->search : nullptr;
  return feature_context_.emplace(view, request, request.at.value_or(plan.query.at), history, words);
}

void Ranking::describe(const index::Hit& hit, bool explain, SearchResult& result) const {
  const index::IndexedProvider& provider = *hit.provider;
  const index::Spelling& spelling = view.index.spelling_of(*hit.listing);
  const stats::History& ratings = provider.reputation->history;
  threads::spend((provider.name().size() + provider.attributes().size()) / 16);
  copy_text(provider.id(), result.id);
  copy_text(provider.name(), result.name);
  result.score = hit.score;
  if (!std::isnan(hit.model_score) && !hides_model_scores_) result.model_score = hit.model_score;
  result.hired_before = history != nullptr && !history->hires.empty() &&
                        view.records.hire_of(*history, feedback::key_of_provider(provider.id())) != nullptr;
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
  if (ratings.count > 0) result.rating = ratings.mean;
  result.rating_count = ratings.count;
  if (!provider.attributes().empty())
    result.attributes = request.public_only ? public_part_of(provider.attributes(), view.config->privacy)
                                            : provider.attributes();
  if (request.coordinates) result.place = geo::to_place(hit.listing->point);
  if (hit.match >= Match::name) result.highlights = highlights_of(view, *interpretation, hit);
  if (!explain) return;
  result.explanation = {hit.signals, plan.query.formula.weights, provider.reputation->estimate.gate};
  std::vector<float> basic;
  MoreFeatures more;
  FeatureRecorder({view.index, *view.config, request.public_only}, basic, more)
      .add(feature_context(), std::array{&hit});
  std::ranges::copy(basic, result.explanation->features.begin());
  result.explanation->more_features = more.of(0);
}

}  // namespace cerca::search
