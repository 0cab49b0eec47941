#pragma once

#include <functional>
#include <span>
#include <string>

// Each part prints its figures as lines of "name<TAB>value", for bench.py to set beside their targets.
namespace cerca::bench {

using Arguments = std::span<const std::string>;

void report(const std::string& name, double value);

// Of this process's CPU time, so that work on other threads counts; the best of several rounds.
double microseconds_each(std::size_t count, const std::function<void(std::size_t)>& action, int rounds = 7);
double seconds_for(const std::function<void()>& action);

void make_store(Arguments arguments);
void make_model(Arguments arguments);
void time_requests(Arguments arguments);
void time_logging(Arguments arguments);
void time_threads(Arguments arguments);
void time_churn(Arguments arguments);
void time_open_loop(Arguments arguments);
void time_trees(Arguments arguments);
void time_log(Arguments arguments);
void study_learning(Arguments arguments);
void study_records(Arguments arguments);
void study_experiments(Arguments arguments);

}  // namespace cerca::bench
