// The table of features. A new one is a row at its end, and nothing else: the log, training, ONNX, exports
// and explanations all follow the table.
#include "search/features.h"

#include <cmath>
#include <ranges>

#include "cerca/log.h"
#include "text/similar.h"

namespace cerca::search {
namespace {

using index::Hit;
using Context = FeatureContext;

double ring_of(const Context& context, const Hit& hit) {
  // H3 takes longer over one pair of cells than all the other features together, and a city has few pairs.
  struct Known {
    Cell user;
    Cell listing;
    float ring;
  };
  constexpr int kKnownBits = 12;
  thread_local std::vector<Known> known(1 << kKnownBits);
  const Cell cell = context.view.index.settings.cell_resolution == kLogResolution
                        ? hit.listing->cell
                        : geo::cell_at(geo::to_place(hit.listing->point), kLogResolution);
  const std::uint64_t mixed = (static_cast<std::uint64_t>(cell) >> 20) * 0x9e3779b97f4a7c15 +
                              (static_cast<std::uint64_t>(context.user_cell) >> 20) * 0xc2b2ae3d27d4eb4f;
  Known& pair = known[mixed >> (64 - kKnownBits)];
  if (pair.user != context.user_cell || pair.listing != cell) {
    const std::optional<int> steps = geo::grid_distance(context.user_cell, cell);
    pair = {context.user_cell, cell, steps ? static_cast<float>(*steps) : NAN};
  }
  return pair.ring;
}

double is_in_same_neighborhood(const Context& context, const Hit& hit) {
  if (!context.user_neighborhood || hit.listing->neighborhood == index::kNoId) return NAN;
  return hit.listing->neighborhood == context.user_neighborhood ? 1 : 0;
}

double price_ratio_of(const Context& context, const Hit& hit) {
  const std::vector<MeanPrice>& means = *context.view.mean_prices;
  const index::Id trade = context.view.index.spelling_of(*hit.listing).trade;
  return hit.listing->price == index::kInfinity || trade >= means.size()
             ? NAN
             : hit.listing->price / means[trade].mean;
}

// Of a filterable number, time or boolean of the schema.
consteval std::size_t slot_named(std::string_view name) {
  return stored_position(*index::built_in_field(name).number);
}

const stats::Reputation& estimate_of(const Hit& hit) { return hit.provider->reputation->estimate; }

struct Feature {
  FeatureInfo info;
  double (*compute)(const Context&, const Hit&);
};

using enum FeatureInfo::Direction;
constexpr bool kMayBeMissing = true;

// Logs keep values by position, so rows are never moved or removed.
// clang-format off
constexpr Feature kFeatures[] = {
    {{"distance_km", lower_is_better, 8}, [](const Context&, const Hit& hit) { return hit.distance_km; }},
    {{"ring", lower_is_better, 4, kMayBeMissing}, ring_of},
    {{"same_neighborhood", higher_is_better, 1, kMayBeMissing}, is_in_same_neighborhood},
    {{"bayes", higher_is_better, 5}, [](const Context&, const Hit& hit) { return estimate_of(hit).bayes; }},
    {{"rating_count", unknown, 200},
     [](const Context&, const Hit& hit) { return hit.provider->reputation->history.count; }},
    {{"beta_quantile", higher_is_better, 1},
     [](const Context&, const Hit& hit) { return estimate_of(hit).beta_quantile; }},
    {{"beta_variance", unknown, 0.05F},
     [](const Context&, const Hit& hit) { return estimate_of(hit).beta_variance(); }},
    {{"activity", higher_is_better, 1}, [](const Context&, const Hit& hit) { return hit.signals.activity; }},
    {{"response_minutes", lower_is_better, 120, kMayBeMissing}, 
     [](const Context&, const Hit& hit) { return hit.provider->stored_number(slot_named("response_minutes")); }},
    {{"completion_rate", higher_is_better, 1, kMayBeMissing}, 
     [](const Context&, const Hit& hit) { return hit.provider->stored_number(slot_named("completion_rate")); }},
    {{"category_fit", higher_is_better, 1}, [](const Context&, const Hit& hit) { return hit.signals.category; }},
    {{"price_ratio", lower_is_better, 3, kMayBeMissing}, price_ratio_of},
    {{"hour", unknown, 23}, [](const Context& context, const Hit&) -> double { return context.when.hour; }},
    {{"weekday", unknown, 6}, [](const Context& context, const Hit&) -> double { return context.when.weekday; }},
    {{"availability", higher_is_better, 1},
     [](const Context&, const Hit& hit) { return hit.signals.availability; }},
};
// clang-format on

constexpr auto kInfos = [] {
  std::array<FeatureInfo, std::size(kFeatures)> infos{};
  std::ranges::transform(kFeatures, infos.begin(), &Feature::info);
  return infos;
}();
static_assert(std::ranges::equal(std::span(kInfos).first(kFeatureNames.size()), kFeatureNames, {},
                                 &FeatureInfo::name));

}  // namespace

FeatureContext::FeatureContext(const View& of_view, const SearchRequest& request, Time at)
    : view(of_view),
      user_cell(geo::cell_at(request.near, kLogResolution)),
      when(hours::hour_of_week(view.config->market.time_zone.to_local(at))) {
  const auto& map = view.index.settings.neighborhoods;
  std::string_view neighborhood = map ? map->name_at(request.near) : "";
  if (neighborhood.empty()) neighborhood = request.neighborhood;
  if (!neighborhood.empty()) user_neighborhood = view.index.vocabulary.neighborhoods->find(neighborhood);
}

void append_features(const FeatureContext& context, const Hit& hit, std::vector<float>& rows) {
  // Unrolled, so that each row's function is inlined.
  [&]<std::size_t... kRows>(std::index_sequence<kRows...>) {
    const std::array row{static_cast<float>(kFeatures[kRows].compute(context, hit))...};
    rows.insert(rows.end(), row.begin(), row.end());
  }(std::make_index_sequence<std::size(kFeatures)>());
}

}  // namespace cerca::search

std::span<const cerca::FeatureInfo> cerca::feature_table() { return search::kInfos; }

const cerca::FeatureInfo& cerca::feature_named(std::string_view name) {
  const auto* const found = std::ranges::find(search::kInfos, name, &FeatureInfo::name);
  if (found != search::kInfos.end()) return *found;
  const std::vector known(std::from_range, search::kInfos | std::views::transform(&FeatureInfo::name));
  throw Error("unknown_feature", {{"name", name}, {"hint", text::did_you_mean(name, known)}});
}
