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

void write_city(Arguments arguments);
void time_search(Arguments arguments);
void time_features(Arguments arguments);
void time_trees(Arguments arguments);
void time_log(Arguments arguments);
void study_learning(Arguments arguments);
void study_experiments(Arguments arguments);

}  // namespace cerca::bench
