#pragma once

// Boost.Math's distributions, behind plain functions, since their headers are slow to compile.
namespace cerca::stats {

double beta_quantile(double alpha, double beta, double probability);
double student_quantile(double degrees_of_freedom, double probability);
double normal_quantile(double probability);

}  // namespace cerca::stats
