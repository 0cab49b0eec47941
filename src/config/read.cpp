// What each setting means, and which values it may take.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "config/config.h"
#include "config/setting.h"
#include "geo/cells.h"
#include "text/locale.h"

namespace cerca::config {
namespace {

using Keys = std::initializer_list<std::string_view>;

Area read_area(const Setting& area) {
  area.allow_only(Keys{"south", "west", "north", "east"});
  const double south = area["south"].number(-90, 90);
  return {south, area["west"].number(-180, 180), area["north"].number(south, 90),
          area["east"].number(-180, 180)};
}

Market read_market(const Setting& in) {
  Market market{.currency = in["currency"].text(), .locale = in["locale"].text()};
  const auto zone = text::TimeZone::named(in["time_zone"].text());
  if (!zone) in["time_zone"].refuse("bad_time_zone");
  market.time_zone = *zone;
  if (!text::is_currency(market.currency)) in["currency"].refuse("bad_currency_code");
  if (!text::is_locale(market.locale)) in["locale"].refuse("bad_locale");
  if (!in["area"].is_null()) market.area = read_area(in["area"]);
  for (const Setting& holiday : in["holidays"].items()) {
    const auto day = text::parse_iso_time(holiday.text());
    if (!day) holiday.refuse("bad_holiday");
    market.sorted_holidays.push_back(floor<std::chrono::days>(day->local));
  }
  std::ranges::sort(market.sorted_holidays);
  return market;
}

void read_fields(const Setting& in, Config& config) {
  std::vector<std::string> names = in.keys();
  if (names.size() > kMaxDeclaredFields) in.refuse("too_many_fields", {{"limit", kMaxDeclaredFields}});
  std::ranges::sort(names);
  for (const std::string& name : names) {
    const Setting field = in[name];
    // A list of names in a URL has commas between.
    if (text::fold_words(name).empty() || name.size() > 64 || text::trim(name) != name ||
        name.contains(',') || std::ranges::any_of(name, text::is_control))
      field.refuse("bad_field_name");
    field.allow_only(Keys{"type", "learn"});
    if (field["type"].is_null()) field["type"].refuse("required");
    config.fields.push_back({name, field["type"].choice(DeclaredField::kTypeNames)});
    if (field["learn"].is_null() || !field["learn"].boolean()) continue;
    if (config.fields.back().type == DeclaredField::Type::text) field["learn"].refuse("text_is_not_learned");
    if (name.contains('=')) field["learn"].refuse("learned_name_has_equals");
    config.learned_fields.push_back(name);
  }
}

Privacy read_privacy(const Setting& in) {
  Privacy privacy{in["places"].choice(text::Names<Privacy::Places, 3>{"auto", "coarse", "exact"}),
                  in["resolution"].integer(5, 11), in["public_attributes"].texts()};
  for (const std::string& tag : in["public_tags"].texts())
    privacy.sorted_folded_public_tags.push_back(text::fold(tag));
  std::ranges::sort(privacy.sorted_folded_public_tags);
  return privacy;
}

Signals read_weights(const Setting& in) {
  Signals weights;
  double sum = 0;
  for (const auto& [name, signal] : kSignals) sum += weights.*signal = in[std::string(name)].number(0, 1);
  if (std::abs(sum - 1) > 1e-6) in.refuse("weights_do_not_sum", {{"sum", fmt::format("{:.6g}", sum)}});
  return weights;
}

stats::ActivityCurve read_activity(const Setting& in) {
  const stats::ActivityCurve curve{
      in["curve"].choice(text::Names<stats::ActivityCurve::Kind, 2>{"exponential", "step"}),
      in["half_life_hours"].number(0.01, 1e6), in["step_hours"].numbers<4>(0.01, 1e6),
      in["step_values"].numbers<5>(0, 1)};
  if (!std::ranges::is_sorted(curve.step_hours)) in["step_hours"].refuse("must_rise");
  if (!std::ranges::is_sorted(curve.step_values, std::greater())) in["step_values"].refuse("must_not_rise");
  return curve;
}

stats::ReputationModel read_reputation(const Setting& in) {
  const stats::ReputationModel model{
      .estimator = in["estimator"].choice(text::Names<stats::Estimator, 3>{"beta", "bayes", "wilson"}),
      .star_values = in["star_values"].numbers<5>(0, 1),
      .quantile = in["quantile"].number(0.001, 0.999),
      .prior_share_margin = in["prior_share_margin"].number(0.001, 0.5),
      .gate_threshold = in["gate_threshold"].number(0, 1),
      .wilson_z = in["wilson_z"].number(0, 10),
      .wilson_min_ratings = in["wilson_min_ratings"].number(1, 1e9)};
  if (!std::ranges::is_sorted(model.star_values)) in["star_values"].refuse("must_not_fall");
  return model;
}

stats::PriorsModel read_priors(const Setting& in) {
  stats::PriorsModel model{.initial_mean = in["initial_mean"].number(1, 5),
                           .period_days = in["period_days"].integer(1, 366),
                           .smoothing = in["smoothing"].number(0, 1),
                           .median_share = in["median_share"].number(0, 100),
                           .min_weight = in["min_weight"].number(0.1, 1e4),
                           .first_load_ratings = in["first_load_ratings"].number(1, 1e12)};
  model.max_weight = in["max_weight"].number(model.min_weight, 1e4);
  if (!in["set_by_first_load"].boolean()) model.first_load_ratings.reset();
  return model;
}

stats::PriceModel read_price(const Setting& in) {
  stats::PriceModel model{
      .outlier_ratio = in["outlier_ratio"].number(2, 1e9),
      .min_prices = static_cast<std::size_t>(in["min_prices"].integer(2, 1000)),
      .interval = in["interval"].choice(text::Names<stats::PriceModel::Interval, 2>{"student", "normal"}),
      .confidence = in["confidence"].number(0.5, 0.999),
      .clip_interval = in["clip_interval"].boolean(),
      .split_cv = in["split_cv"].number(0.01, 1e3),
      .min_segment_prices = static_cast<std::size_t>(in["min_segment_prices"].integer(1, 1000))};
  if (!in["exclude_outliers"].boolean()) model.outlier_ratio.reset();
  return model;
}

void read_affinities(const Setting& in, Config& config) {
  for (const Setting& pair : in.items()) {
    pair.allow_only(Keys{"categories", "value"});
    std::vector<std::string> names = pair["categories"].texts();
    for (std::string& name : names) name = text::fold(name);
    if (names.size() != 2 || names[0] == names[1]) pair["categories"].refuse("affinity_needs_pair");
    if (std::ranges::contains(config.affinities[names[0]], names[1], &Affinity::folded_category)) {
      pair["categories"].refuse("affinity_repeated");
    }
    const double value = pair["value"].number(0, config.same_category_fit);
    const std::vector<std::string> written = pair["categories"].texts();
    config.affinity_pairs.push_back({{written[0], written[1]}, value});
    config.affinities[names[0]].push_back({names[1], value});
    config.affinities[names[1]].push_back({names[0], value});
  }
}

CatalogEntry read_catalog_entry(const Setting& in) {
  in.allow_only(Keys{"category", "subcategory", "synonyms", "translations"});
  CatalogEntry entry{.category = in["category"].text()};
  if (entry.category.empty()) in["category"].refuse("must_not_be_empty");
  if (!in["subcategory"].is_null()) entry.subcategory = in["subcategory"].text();
  if (!in["synonyms"].is_null()) entry.synonyms = in["synonyms"].texts();
  if (in["translations"].is_null()) return entry;
  in["translations"].allow_only(kLanguages);
  for (const std::string& language : in["translations"].keys())
    entry.translations[language] = in["translations"][language].texts();
  return entry;
}

Words read_words(const Setting& in, const Market& market) {
  Words words{.ignored = in["ignored"].texts()};
  if (in["languages"].is_null()) {
    const std::string language = text::fold(market.locale.substr(0, market.locale.find_first_of("-_")));
    if (std::ranges::contains(kLanguages, language)) words.languages = {language};
    return words;
  }
  for (const Setting& each : in["languages"].items()) {
    const std::string language(
        kLanguages[each.choice(text::Names<std::size_t, kLanguages.size()>{kLanguages})]);
    if (!std::ranges::contains(words.languages, language)) words.languages.push_back(language);
  }
  return words;
}

// It goes into a Content-Security-Policy, so it must be an origin and nothing more.
std::string read_tiles_origin(const Setting& in) {
  in["tiles_credit"].text();
  if (in["tiles"].is_null()) return {};
  const std::string address = in["tiles"].text();
  std::string origin = address.substr(0, address.find('/', 8));
  const bool is_web = origin.starts_with("https://") || origin.starts_with("http://");
  if (!is_web || origin.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-:/") != std::string::npos ||
      !address.contains("{z}")) {
    in["tiles"].refuse("bad_tiles", {{"example", "https://tile.example.org/{z}/{x}/{y}.png"}});
  }
  return origin;
}

Log read_log(const Setting& in) {
  const auto bytes = [](double megabytes) { return static_cast<std::int64_t>(megabytes * 1e6); };
  return {std::chrono::days(in["retention_days"].integer(1, 36500)), bytes(in["max_mb"].number(1, 1e9)),
          bytes(in["min_free_disk_mb"].number(0, 1e9)), std::chrono::days(in["join_days"].integer(1, 365))};
}

Learning read_learning(const Setting& in, const Market& market) {
  Learning learning{.prefers_onnx_runtime = in["scorer"].choice(text::Names<bool, 2>{"auto", "onnxruntime"}),
                    .window = static_cast<std::size_t>(in["window"].integer(2, kMaxLimit)),
                    .min_results = static_cast<std::size_t>(in["min_results"].integer(1000, 100'000'000)),
                    .promotion_z = in["promotion_z"].number(1, 10),
                    .exclusions = {in["exclude_providers"].texts(), in["exclude_users"].texts()}};
  learning.max_results = static_cast<std::size_t>(
      in["max_results"].integer(static_cast<int>(learning.min_results), 100'000'000));
  learning.trusts_anyone = in["trust"].choice(text::Names<bool, 2>{"vouched", "anyone"});
  learning.holdout = in["holdout"].number(0, 0.5);
  for (const Setting& group : in["features"].items())
    learning.feature_groups.push_back(
        group.choice(text::Names<FeatureGroup, kFeatureGroupNames.size()>{kFeatureGroupNames}));
  if (in["model"].is_number()) {
    learning.model = in["model"].integer(1, 1'000'000'000);
  } else if (in["model"].choice(text::Names<bool, 2>{"live", "formula"})) {
    learning.model = kFormula;
  }
  if (const auto days = in["retrain_days"].optional_number(0.001, 366))
    learning.retrain_interval.emplace(std::llround(*days * 86400e3));
  for (const Setting& dates : in["exclude_dates"].items())
    learning.exclusions.periods.push_back(parse_period(dates.text(), market, dates.path()));
  return learning;
}

}  // namespace

std::pair<Time, Time> parse_period(std::string_view text, const Market& market, const std::string& field) {
  const std::size_t dots = text.find("..");
  const auto first = text::parse_iso_time(text.substr(0, dots));
  auto last = dots == std::string_view::npos ? first : text::parse_iso_time(text.substr(dots + 2));
  if (!first || !last || last->local < first->local || text.contains(':'))
    throw Error("bad_period", {{"field", field}});
  last->local += std::chrono::days(1);
  return {market.time_zone.to_utc(*first), market.time_zone.to_utc(*last)};
}

Config read_config(const Setting& in) {
  Config config;
  config.market = read_market(in["market"]);
  read_fields(in["fields"], config);
  config.radius_km = in["radius_km"].number(kMinRadiusKm, kMaxRadiusKm);
  config.widen_max_km = in["widen_max_km"].number(kMinRadiusKm, kMaxRadiusKm);
  config.privacy = read_privacy(in["privacy"]);
  config.cell_resolution = in["candidates"]["resolution"].integer(0, geo::kMaxResolution);
  if (!in["candidates"]["rings"].is_null()) config.rings = in["candidates"]["rings"].integer(0, 50);
  config.weights = {read_weights(in["weights"]["relevance"]), read_weights(in["weights"]["rating"]),
                    read_weights(in["weights"]["distance"])};
  config.distance = {
      in["distance"]["curve"].choice(text::Names<stats::DistanceCurve::Kind, 2>{"gaussian", "linear"}),
      in["distance"]["sigmas_per_radius"].number(0.1, 10)};
  config.activity = read_activity(in["activity"]);
  config.same_subcategory_fit = in["category"]["same_subcategory"].number(0.01, 1);
  config.same_category_fit = in["category"]["same_category"].number(0, config.same_subcategory_fit);
  config.blends_related = in["category"]["related"].choice(text::Names<bool, 2>{"after", "blend"});
  config.opens_soon_availability = in["availability"]["opens_soon"].number(0, 1);
  config.soon =
      std::chrono::milliseconds(std::llround(in["availability"]["soon_hours"].number(0, 168) * 3600e3));
  config.reputation = read_reputation(in["reputation"]);
  config.prior_mean = in["reputation"]["prior_mean"].optional_number(1, 5);
  config.prior_weight = in["reputation"]["prior_weight"].optional_number(0.1, 1e4);
  config.priors = read_priors(in["priors"]);
  config.price = read_price(in["price"]);
  if (!in["exploration"]["position"].is_null())
    config.exploration_position = in["exploration"]["position"].integer(1, 100);
  config.exploration_candidates =
      static_cast<std::size_t>(in["exploration"]["candidates"].integer(1, kMaxLimit));
  config.tiles_origin = read_tiles_origin(in["console"]);
  config.log = read_log(in["log"]);
  config.learning = read_learning(in["learning"], config.market);
  read_affinities(in["affinities"], config);
  for (const Setting& entry : in["catalog"].items()) config.catalog.push_back(read_catalog_entry(entry));
  config.words = read_words(in["words"], config.market);
  config.words_digest =
      text::stable_hash(in["catalog"].json() + in["words"].json() + text::joined(config.words.languages));
  return config;
}

}  // namespace cerca::config
