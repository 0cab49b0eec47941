#include "api/learning.h"

#include <numeric>

std::vector<std::size_t> cerca::api::by_importance(const TrainReport& report) {
  std::vector<std::size_t> inputs(report.inputs.size());
  std::ranges::iota(inputs, 0);
  std::ranges::stable_sort(inputs, std::greater(),
                           [&](std::size_t input) { return report.importance[input]; });
  return inputs;
}

namespace cerca::json {
namespace {

void write_estimated(Writer& out, const Estimated& estimated) {
  out.field("value", estimated.value);
  out.field("low", estimated.low);
  out.field("high", estimated.high);
}

void write_quality(Writer& out, const RankerQuality& quality) {
  out.field("ranker", quality.ranker);
  for (std::size_t i = 0; i < kNdcgDepths.size(); ++i) {
    out.key("ndcg" + std::to_string(kNdcgDepths[i])).object([&] {
      out.field("mean", quality.ndcg[i].mean);
      out.field("margin", quality.ndcg[i].margin);
    });
  }
}

}  // namespace

void write_difference(Writer& out, const Difference& difference) {
  out.field("estimate", difference.estimate);
  out.field("low", difference.low);
  out.field("high", difference.high);
}

void write(Writer& out, const ModelInfo& model) {
  out.object([&] {
    out.field("id", model.id);
    out.field("created_at", model.created_at);
    out.field("origin", model.origin);
    out.field("trees", model.trees);
    out.field("depth", model.depth);
    out.field("live", model.live);
    out.field_if("report", model.report);
  });
}

void write(Writer& out, const TrainReport& report) {
  out.object([&] {
    out.field("simulated", report.simulated);
    out.field("searches", report.searches);
    out.field("results", report.results);
    out.field("results_needed", report.results_needed);
    out.field("positives", report.positives);
    out.field("verdict", report.verdict);
    out.field("outcome", api::kTrainingOutcomeNames[report.outcome]);
    out.field("more_searches_needed", report.more_searches_needed);
    out.field("trained", report.trained);
    out.field("promoted", report.promoted);
    if (!report.trained) return;
    out.field("model", report.model);
    out.field("compared_with", report.compared_with);
    out.field("trees", report.trees);
    out.field("depth", report.depth);
    out.field("held_out_searches", report.held_out_searches);
    out.field("held_out_without_positive", report.held_out_without_positive);
    out.objects("quality", report.quality,
                [&](const RankerQuality& quality) { write_quality(out, quality); });
    out.key("importance").object([&] {
      for (std::size_t i = 0; i < report.importance.size(); ++i)
        out.escaped_key(report.inputs[i]).value(Rounded{report.importance[i], 4});
    });
    out.objects("features", api::by_importance(report), [&](std::size_t i) {
      out.field("name", report.inputs[i]);
      out.field("importance", Rounded{report.importance[i], 4});
      out.field("prefers", api::kPreferenceNames[report.preferences[i]]);
    });
    out.objects("groups", report.groups, [&](const GroupTrial& trial) {
      out.field("name", kFeatureGroupNames[std::to_underlying(trial.group)]);
      out.field("used", trial.is_used);
      out.field("z", trial.z);
    });
    out.field("z_raw", report.z_raw);
    out.field("z_centered", report.z_centered);
    out.field("z_needed", report.z_needed);
    out.field("passed", report.passed);
  });
}

void write_fields(Writer& out, const Experiment& experiment) {
  out.field("name", experiment.name);
  out.field("kind", api::kExperimentKindNames[experiment.kind]);
  out.field("metric", api::kFunnelNames[static_cast<std::size_t>(experiment.metric)]);
  out.key("variants").object([&] {
    for (const auto& [name, patch] : experiment.variants) out.escaped_key(name).value(Raw{patch});
  });
  out.field("started_at", experiment.started_at);
  out.field("stopped_at", experiment.stopped_at);
}

void write(Writer& out, const Experiment& experiment) {
  out.object([&] { write_fields(out, experiment); });
}

void write(Writer& out, const ExperimentResult& result) {
  out.object([&] {
    write_fields(out, result.experiment);
    out.field("simulated", result.simulated);
    out.field("verdict", result.verdict);
    out.field("warnings", result.warnings);
    out.objects("results", std::array{0UZ, 1UZ}, [&](std::size_t side) {
      out.field("variant", result.experiment.variants[side].name);
      out.field("users", result.users[side]);
      out.field("searches", result.searches[side]);
      for (std::size_t i = 0; i < kMeasures; ++i)
        out.field(api::kMeasureNames[i], result.measures[i].means[side]);
    });
    out.key("differences").object([&] {
      for (std::size_t i = 0; i < kMeasures; ++i) {
        if (const auto& difference = result.measures[i].difference)
          out.key(api::kMeasureNames[i]).object([&] { write_difference(out, *difference); });
      }
    });
    out.objects("timeline", result.timeline, [&](const Checkpoint& checkpoint) {
      out.field("at", checkpoint.at);
      out.field("users", checkpoint.users);
      write_difference(out, checkpoint.difference);
    });
  });
}

void write(Writer& out, const Calibration& calibration) {
  const auto& [simulated, affinities, half_life, stars, patch] = calibration;
  out.object([&] {
    out.field("simulated", simulated);
    out.key("affinities").object([&] {
      out.field("users", affinities.users);
      out.text_or_null("missing", affinities.missing);
      out.objects("pairs", affinities.pairs, [&](const AffinityEstimate& pair) {
        out.field("categories", pair.categories);
        write_estimated(out, pair.affinity);
        out.field("users", pair.users);
        out.field("proposed", pair.is_clear);
      });
    });
    out.key("half_life").object([&] {
      out.field("searches", half_life.searches);
      out.text_or_null("missing", half_life.missing);
      if (half_life.hours) out.key("hours").object([&] { write_estimated(out, *half_life.hours); });
    });
    out.key("star_values").object([&] {
      out.field("occasions", stars.occasions);
      out.text_or_null("missing", stars.missing);
      if (stars.values)
        out.objects("values", *stars.values, [&](const Estimated& value) { write_estimated(out, value); });
    });
    out.field("patch", Raw{patch});
  });
}

}  // namespace cerca::json
