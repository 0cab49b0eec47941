// The table of features. A new one is a row at its end, and one more in kTableFeatures: the log, training,
// ONNX, exports and explanations all follow the table.
#include "search/features.h"

#include <cmath>
#include <ranges>

#include "cerca/log.h"

namespace cerca::search {
namespace {

using index::Hit;
using Context = FeatureContext;

// What several features of one group share, so that it is looked up once.
struct Facts {
  words::Found matched;
  feedback::Lifts lifts{};
  const feedback::PastHire* hire = nullptr;
};

double ring_of(const Context& context, const Hit& hit, const Facts& /*facts*/) {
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

double is_in_same_neighborhood(const Context& context, const Hit& hit, const Facts& /*facts*/) {
  if (!context.user_neighborhood || hit.listing->neighborhood == index::kNoId) return NAN;
  return hit.listing->neighborhood == context.user_neighborhood ? 1 : 0;
}

double price_ratio_of(const Context& context, const Hit& hit, const Facts& /*facts*/) {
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

double share_matched(const Context& context, const Hit& /*hit*/, const Facts& facts) {
  const words::WordSet meaningful = context.words->roles().meaningful();
  return static_cast<double>(std::popcount(facts.matched.at_all & meaningful)) / std::popcount(meaningful);
}

double typos_in_match(const Context& context, const Hit& /*hit*/, const Facts& facts) {
  return facts.matched.typos_in(facts.matched.at_all & context.words->roles().meaningful());
}

double fit_to_price_taste(const Context& context, const Hit& hit, const Facts& facts) {
  const float log_ratio = std::log(static_cast<float>(price_ratio_of(context, hit, facts)));
  return std::isfinite(log_ratio) ? context.user->price_taste * log_ratio : NAN;
}

struct Feature {
  FeatureInfo info;
  double (*compute)(const Context&, const Hit&, const Facts&);
};

using enum FeatureInfo::Direction;
using Group = FeatureGroup;
constexpr bool kMayBeMissing = true;
constexpr bool kNeverMissing = false;

// clang-format off
constexpr Feature kFeatures[] = {
    {{"distance_km", Group::basic, lower_is_better, 8, kNeverMissing, "distance"},
     [](auto&, const Hit& hit, auto&) { return hit.distance_km; }},
    {{"ring", Group::basic, lower_is_better, 4, kMayBeMissing, "distance, in map cells"}, ring_of},
    {{"same_neighborhood", Group::basic, higher_is_better, 1, kMayBeMissing, "being in the customer's neighbourhood"},
     is_in_same_neighborhood},
    {{"bayes", Group::basic, higher_is_better, 5, kNeverMissing, "average stars"},
     [](auto&, const Hit& hit, auto&) { return estimate_of(hit).bayes; }},
    {{"rating_count", Group::basic, unknown, 200, kNeverMissing, "number of ratings"},
     [](auto&, const Hit& hit, auto&) { return hit.provider->reputation->history.count; }},
    {{"beta_quantile", Group::basic, higher_is_better, 1, kNeverMissing, "reputation"},
     [](auto&, const Hit& hit, auto&) { return estimate_of(hit).beta_quantile; }},
    {{"beta_variance", Group::basic, unknown, 0.05F, kNeverMissing, "doubt about the reputation"},
     [](auto&, const Hit& hit, auto&) { return estimate_of(hit).beta_variance(); }},
    {{"activity", Group::basic, higher_is_better, 1, kNeverMissing, "recent activity"},
     [](auto&, const Hit& hit, auto&) { return hit.signals.activity; }},
    {{"response_minutes", Group::basic, lower_is_better, 120, kMayBeMissing, "time to answer"},
     [](auto&, const Hit& hit, auto&) { return hit.provider->stored_number(slot_named("response_minutes")); }},
    {{"completion_rate", Group::basic, higher_is_better, 1, kMayBeMissing, "share of jobs finished"},
     [](auto&, const Hit& hit, auto&) { return hit.provider->stored_number(slot_named("completion_rate")); }},
    {{"category_fit", Group::basic, higher_is_better, 1, kNeverMissing, "fit to the trade sought"},
     [](auto&, const Hit& hit, auto&) { return hit.signals.category; }},
    {{"price_ratio", Group::basic, lower_is_better, 3, kMayBeMissing, "price, against the usual one"}, price_ratio_of},
    {{"hour", Group::basic, unknown, 23, kNeverMissing, "hour of the day"},
     [](const Context& context, auto&, auto&) -> double { return context.when.hour; }},
    {{"weekday", Group::basic, unknown, 6, kNeverMissing, "day of the week"},
     [](const Context& context, auto&, auto&) -> double { return context.when.weekday; }},
    {{"availability", Group::basic, higher_is_better, 1, kNeverMissing, "being open and available"},
     [](auto&, const Hit& hit, auto&) { return hit.signals.availability; }},

    {{"match_by_name", Group::words, higher_is_better, 1, kMayBeMissing, "typed words match the name"},
     [](auto&, const Hit& hit, auto&) { return hit.match == Match::name ? 1.0 : 0.0; }},
    {{"match_share", Group::words, higher_is_better, 1, kMayBeMissing, "share of typed words matched"}, share_matched},
    {{"match_typos", Group::words, lower_is_better, 2, kMayBeMissing, "typos in the match"}, typos_in_match},

    {{"click_lift", Group::provider, higher_is_better, 1, kMayBeMissing, "clicks, against those expected"},
     [](auto&, auto&, const Facts& facts) -> double { return facts.lifts[0]; }},
    {{"contact_lift", Group::provider, higher_is_better, 1, kMayBeMissing, "contacts, against those expected"},
     [](auto&, auto&, const Facts& facts) -> double { return facts.lifts[1]; }},
    {{"hire_lift", Group::provider, higher_is_better, 1, kMayBeMissing, "hires, against those expected"},
     [](auto&, auto&, const Facts& facts) -> double { return facts.lifts[2]; }},

    {{"hired_before", Group::user, unknown, 1, kMayBeMissing, "this customer has hired them"},
     [](auto&, auto&, const Facts& facts) { return facts.hire != nullptr ? 1.0 : NAN; }},
    {{"own_rating", Group::user, higher_is_better, 5, kMayBeMissing, "stars that this customer gave them"},
     [](auto&, auto&, const Facts& facts) -> double { return facts.hire != nullptr ? facts.hire->stars.value_or(NAN) : NAN; }},
    {{"price_taste", Group::user, higher_is_better, 0.3F, kMayBeMissing, "price suits this customer's taste"},
     fit_to_price_taste},
};
// clang-format on

constexpr auto kInfos = [] {
  std::array<FeatureInfo, std::size(kFeatures)> infos{};
  std::ranges::transform(kFeatures, infos.begin(), &Feature::info);
  return infos;
}();
static_assert(kInfos.size() == kTableFeatures);
static_assert(std::ranges::equal(std::span(kInfos).first(kFeatureNames.size()), kFeatureNames, {},
                                 &FeatureInfo::name));

// Unrolled, so that each row's function is inlined.
template <Group kGroup>
void fill_group(bool has_values, const Context& context, const Hit& hit, const Facts& facts,
                FeatureRow& row) {
  [&]<std::size_t... kRows>(std::index_sequence<kRows...>) {
    ((kInfos[kRows].group == kGroup
          ? void(row[kRows] =
                     has_values ? static_cast<float>(kFeatures[kRows].compute(context, hit, facts)) : NAN)
          : void()),
     ...);
  }(std::make_index_sequence<kTableFeatures>());
}

}  // namespace

FeatureContext::FeatureContext(const View& of_view, const SearchRequest& request, Time of_time,
                               const feedback::UserHistory* of_user, const index::WordSearch* of_words)
    : view(of_view),
      at(of_time),
      user_cell(geo::cell_at(request.near, kLogResolution)),
      when(hours::hour_of_week(view.config->market.time_zone.to_local(at))),
      user(of_user),
      words(of_words) {
  if (!view.config->learned_fields.empty()) groups.add(Group::fields);
  if (words != nullptr) groups.add(Group::words);
  if (!view.records.providers.is_empty()) groups.add(Group::provider);
  if (user != nullptr) groups.add(Group::user);
  const auto& map = view.index.settings.neighborhoods;
  std::string_view neighborhood = map ? map->name_at(request.near) : "";
  if (neighborhood.empty()) neighborhood = request.neighborhood;
  if (!neighborhood.empty()) user_neighborhood = view.index.vocabulary.neighborhoods->find(neighborhood);
}

void fill_rows(const FeatureContext& context, GroupSet groups, std::span<const Hit* const> hits,
               std::span<FeatureRow> rows) {
  groups.bits &= context.groups.bits;
  const bool has_records = groups.has(Group::provider);
  const bool has_user = groups.has(Group::user);
  // Each step waits for memory, so it is taken for all the hits at once.
  const std::size_t lookups = has_records || has_user ? hits.size() : 0;
  boost::container::small_vector<feedback::Key, 128> keys(lookups, boost::container::default_init);
  boost::container::small_vector<feedback::Lifts, 128> lifts(lookups, boost::container::default_init);
  for (std::size_t i = 0; i < lookups; ++i) __builtin_prefetch(hits[i]->provider->id().data());
  for (std::size_t i = 0; i < lookups; ++i) keys[i] = feedback::key_of_provider(hits[i]->provider->id());
  if (has_records) {
    for (const feedback::Key key : keys) context.view.records.providers.prefetch(key);
    // One with no record is as good as expected, so that a newcomer starts level with the rest.
    for (std::size_t i = 0; i < lookups; ++i) lifts[i] = context.view.records.providers.at(keys[i]).lifts;
  }
  for (const auto& [i, hit, row] : std::views::zip(std::views::iota(0UZ), hits, rows)) {
    Facts facts;
    const bool has_match = groups.has(Group::words) && hit->match >= Match::name;
    if (has_match) facts.matched = context.words->evidence_of(*hit->provider).anywhere;
    if (has_records) facts.lifts = lifts[i];
    if (has_user) facts.hire = context.view.records.hire_of(*context.user, keys[i]);
    fill_group<Group::basic>(true, context, *hit, facts, row);
    fill_group<Group::words>(has_match, context, *hit, facts, row);
    fill_group<Group::provider>(has_records, context, *hit, facts, row);
    fill_group<Group::user>(has_user, context, *hit, facts, row);
  }
}

}  // namespace cerca::search

std::span<const cerca::FeatureInfo> cerca::feature_table() { return search::kInfos; }
