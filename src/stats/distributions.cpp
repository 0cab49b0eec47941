#include "stats/distributions.h"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>

namespace cerca::stats {
namespace {

namespace policies = boost::math::policies;
// Long double would be several times slower, for digits that no score keeps.
using InDouble =
    policies::policy<policies::promote_double<false>, policies::evaluation_error<policies::ignore_error>>;

}  // namespace

double beta_quantile(double alpha, double beta, double probability) {
  return boost::math::ibeta_inv(alpha, beta, probability, InDouble());
}

double student_quantile(double degrees_of_freedom, double probability) {
  return quantile(boost::math::students_t_distribution<double, InDouble>(degrees_of_freedom), probability);
}

double normal_quantile(double probability) {
  return quantile(boost::math::normal_distribution<double, InDouble>(), probability);
}

}  // namespace cerca::stats
