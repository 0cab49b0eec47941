#pragma once

#include "cerca/learning.h"
#include "json/value.h"
#include "json/writer.h"
#include "learn/calibration.h"
#include "learn/experiments.h"
#include "learn/report.h"
#include "text/names.h"

// Events, models, experiments, calibration and reports, to and from JSON.
namespace cerca::api {

// By label: an event's type is its place here.
inline constexpr std::array<std::string_view, 4> kFunnelNames{"shown", "click", "contact", "hire"};
inline constexpr std::array<std::string_view, learn::kMeasures> kMeasureNames{"click", "contact", "hire",
                                                                              "ndcg5"};
inline constexpr text::Names<learn::Experiment::Kind, 2> kExperimentKindNames{"split", "interleave"};

// One event, or a list of them.
std::vector<Event> read_events(const json::Value& value);
learn::Experiment read_experiment(const json::Value& object);
TrainOptions read_train_options(const json::Value& object);
learn::ReportRequest read_report_request(const json::Value& object);

}  // namespace cerca::api

namespace cerca::json {

std::string date_text(std::chrono::local_days date);
// The id, centre and corners of an H3 cell, without the braces.
void write_cell_fields(Writer& out, geo::Cell cell);

void write(Writer& out, const ModelInfo& model);
void write(Writer& out, const TrainReport& report);
void write_fields(Writer& out, const learn::Experiment& experiment);
void write(Writer& out, const learn::Experiment& experiment);
void write(Writer& out, const learn::ExperimentResult& result);
void write(Writer& out, const learn::Calibration& calibration);
void write(Writer& out, const learn::Report& report);

}  // namespace cerca::json
