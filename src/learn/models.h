#pragma once

#include "cerca/learning.h"
#include "engine/session.h"
#include "engine/state.h"

namespace cerca::learn {

std::int64_t store_model(engine::Session& session, const engine::ModelBody& body, const std::string& origin);
// 0 is the formula.
void make_live(engine::Session& session, std::int64_t id);

// Trains and promotes if learning.retrain_days have passed since the last time, in this process or any other.
std::optional<TrainReport> retrain_if_due(Engine& engine, TrainOptions options);

}  // namespace cerca::learn
