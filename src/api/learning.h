#pragma once

#include "cerca/calibration.h"
#include "cerca/experiments.h"
#include "cerca/learning.h"
#include "cerca/report.h"
#include "json/value.h"
#include "json/writer.h"
#include "text/names.h"

// Events, models, experiments, calibration and reports, to and from JSON.
namespace cerca::api {

// By label: an event's type is its place here.
inline constexpr std::array<std::string_view, 4> kFunnelNames{"shown", "click", "contact", "hire"};
inline constexpr std::array<std::string_view, kMeasures> kMeasureNames{"click", "contact", "hire", "ndcg5"};
inline constexpr text::Names<Experiment::Kind, 2> kExperimentKindNames{"split", "interleave"};

inline constexpr text::Names<TrainReport::Outcome, 3> kTrainingOutcomeNames{"cannot_tell", "better", "worse"};
inline constexpr text::Names<Preference, 3> kPreferenceNames{"mixed", "higher", "lower"};

// The positions of a trained model's inputs, the most important first.
std::vector<std::size_t> by_importance(const TrainReport& report);

Event::Type parse_event_type(std::string_view name, const std::string& field);

// One event, or a list of them.
std::vector<Event> read_events(const json::Value& value);
Experiment read_experiment(const json::Value& object);
TrainOptions read_train_options(const json::Value& object);
ReportRequest read_report_request(const json::Value& object);

}  // namespace cerca::api

namespace cerca::json {

std::string date_text(std::chrono::local_days date);
// The id, centre and corners of an H3 cell, without the braces.
void write_cell_fields(Writer& out, Cell cell);

void write_difference(Writer& out, const Difference& difference);

void write(Writer& out, const ModelInfo& model);
void write(Writer& out, const TrainReport& report);
void write_fields(Writer& out, const Experiment& experiment);
void write(Writer& out, const Experiment& experiment);
void write(Writer& out, const ExperimentResult& result);
void write(Writer& out, const Calibration& calibration);
void write(Writer& out, const Report& report);

}  // namespace cerca::json
