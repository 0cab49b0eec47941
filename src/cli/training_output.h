#pragma once

#include "cerca/train_report.h"
#include "cli/command.h"

namespace cerca::cli {

inline const Option kStatistics{"--statistics", "", "Add NDCG, and the tests behind the verdict"};

// In plain words, and then the figures if they are asked for.
void print_training(const TrainReport& report, const Arguments& arguments);

}  // namespace cerca::cli
