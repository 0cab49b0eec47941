#pragma once

#include "cerca/learning.h"
#include "formats/json_writer.h"
#include "formats/value.h"
#include "learn/calibration.h"
#include "learn/experiments.h"
#include "learn/report.h"
#include "text/names.h"

// Events, models, experiments, calibration and reports, to and from JSON.
namespace cerca::formats {

// By label: an event's type is its place here.
inline constexpr std::array<std::string_view, 4> kFunnelNames{"shown", "click", "contact", "hire"};
inline constexpr std::array<std::string_view, learn::kMeasures> kMeasureNames{"click", "contact", "hire",
                                                                              "ndcg5"};
inline constexpr text::Names<learn::Experiment::Kind, 2> kExperimentKindNames{"split", "interleave"};

// One event, or a list of them.
std::vector<Event> read_events(const Value& value);
learn::Experiment read_experiment(const Value& object);
TrainOptions read_train_options(const Value& object);
learn::ReportRequest read_report_request(const Value& object);

std::string date_text(std::chrono::local_days date);
// The id, centre and corners of an H3 cell, without the braces.
void write_cell_fields(JsonWriter& out, geo::Cell cell);

void write(JsonWriter& out, const ModelInfo& model);
void write(JsonWriter& out, const TrainReport& report);
void write_fields(JsonWriter& out, const learn::Experiment& experiment);
void write(JsonWriter& out, const learn::Experiment& experiment);
void write(JsonWriter& out, const learn::ExperimentResult& result);
void write(JsonWriter& out, const learn::Calibration& calibration);
void write(JsonWriter& out, const learn::Report& report);

}  // namespace cerca::formats
