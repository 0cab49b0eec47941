// A patch that is accepted gives a document that reads back, has a true history, and can be searched under.
#include "config/config.h"
#include "fuzzer.h"

namespace cerca::fuzz {
namespace {

void check(std::string_view input) {
  const config::Config& defaults = *config::defaults();
  const auto changed = accepted([&] { return config::patched(defaults, input); });
  if (!changed || (*changed)->json == defaults.json) return;
  const std::string& json = (*changed)->json;
  require(config::patched(defaults, json)->json == json, json);
  const std::string difference = config::difference(defaults.json, json);
  require(config::difference(json, config::patched(defaults, difference)->json) == "{}", difference);

  static Engine engine = small_marketplace();
  if (accepted([&] { return engine.configure({std::string(input), /*replace=*/true}); }))
    require_usable(engine);
  // Each version is kept.
  if (static int uses = 0; ++uses % 1000 == 0) engine = small_marketplace();
}

}  // namespace

Fuzzer config_fuzzer() {
  return {
      "config",
      check,
      {R"({"market":{"time_zone":"Asia/Tokyo","currency":"JPY","locale":"ja","holidays":["2026-12-01"]}})",
       R"({"market":{"area":{"south":3,"west":-77,"north":4,"east":-76}}} // Cali)",
       R"({"radius_km":0.001,"widen_max_km":20016,"candidates":{"resolution":15,"rings":50}})",
       R"({"privacy":{"places":"coarse","resolution":5,"public_attributes":["phone"]}})",
       R"({"weights":{"relevance":{"distance":0.55,"reputation":0}},"distance":{"curve":"linear"}})",
       R"({"distance":{"sigmas_per_radius":10},"activity":{"half_life_hours":0.01}})",
       R"({"activity":{"curve":"step","step_hours":[1,1,2,1e6],"step_values":[1,1,0.5,0,0]}})",
       R"({"category":{"same_subcategory":0.01,"same_category":0},"availability":{"opens_soon":1,"soon_hours":168}})",
       R"({"reputation":{"estimator":"wilson","wilson_z":0,"wilson_min_ratings":1,"gate_threshold":0}})",
       R"({"reputation":{"prior_mean":5,"prior_weight":0.1,"quantile":0.999,"prior_share_margin":0.001}})",
       R"({"reputation":{"estimator":"bayes","star_values":[0,0,0,0,0]},"priors":{"period_days":1,"smoothing":1}})",
       R"({"price":{"exclude_outliers":false,"min_prices":2,"interval":"normal","split_cv":0.01,"min_segment_prices":1}})",
       R"({"exploration":{"position":1,"candidates":1},"log":{"retention_days":1,"max_mb":1}})",
       R"({"learning":{"model":"formula","window":2,"retrain_days":7,"exclude_dates":["2026-12-01..2026-12-07"]}})",
       R"({"console":{"tiles":"https://tile.example.org/{z}/{x}/{y}.png"},"radius_km":null})",
       R"({"affinities":[{"categories":["gas","plomería"],"value":0.3}]})",
       R"({"catalog":[{"category":"gas","subcategory":"fugas","synonyms":["huele a gas",""]}]})"}};
}

}  // namespace cerca::fuzz
