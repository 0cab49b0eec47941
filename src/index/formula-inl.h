// The score, written once over the lane type: float32 for bounds, double for results and explanations.
// Highway includes this file once for each processor target.
#if defined(CERCA_INDEX_FORMULA_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CERCA_INDEX_FORMULA_INL_H
#undef CERCA_INDEX_FORMULA_INL_H
#else
#define CERCA_INDEX_FORMULA_INL_H
#endif

#include <hwy/highway.h>

#include <limits>
#include <numbers>

#include "stats/formula.h"

HWY_BEFORE_NAMESPACE();
namespace cerca::index::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
class Scorer {
 public:
  using T = hn::TFromD<D>;
  using V = hn::Vec<D>;

  explicit Scorer(const stats::Formula& formula)
      : formula_(formula),
        weights_{narrow(formula.weights.distance), narrow(formula.weights.reputation),
                 narrow(formula.weights.activity), narrow(formula.weights.category),
                 narrow(formula.weights.availability)},
        per_km_(narrow(-1 / formula.radius_km)),
        halvings_per_km2_(narrow(-std::numbers::log2e / 2 *
                                 square(formula.distance.sigmas_per_radius / formula.radius_km))),
        halvings_per_hour_(narrow(-1 / formula.activity.half_life_hours)) {}

  HWY_INLINE V distance(V km2) const {
    if (formula_.distance.kind == stats::DistanceCurve::Kind::gaussian)
      return exp2(hn::Mul(km2, all(halvings_per_km2_)));
    return hn::ZeroIfNegative(mul_add(hn::Sqrt(km2), all(per_km_), all(1)));
  }

  // Hours are infinite for a provider who was never active.
  HWY_INLINE V activity(V idle_hours) const {
    const stats::ActivityCurve& curve = formula_.activity;
    V value = all(narrow(curve.step_values[0]));
    if (curve.kind == stats::ActivityCurve::Kind::exponential) {
      value = exp2(hn::Mul(idle_hours, all(halvings_per_hour_)));
    } else {
      for (std::size_t i = 0; i < curve.step_hours.size(); ++i) {
        value = hn::IfThenElse(hn::Ge(idle_hours, all(narrow(curve.step_hours[i]))),
                               all(narrow(curve.step_values[i + 1])), value);
      }
    }
    return hn::IfThenZeroElse(hn::Eq(idle_hours, hn::Inf(D())), value);
  }

  HWY_INLINE V score(V distance, V reputation, V activity, V category, V availability, V gate) const {
    V sum = hn::Mul(reputation, all(weights_[1]));
    sum = mul_add(availability, all(weights_[4]), sum);
    sum = mul_add(category, all(weights_[3]), sum);
    sum = mul_add(activity, all(weights_[2]), sum);
    return hn::Mul(gate, mul_add(distance, all(weights_[0]), sum));
  }

 private:
  static constexpr bool kExact = sizeof(T) == sizeof(double);

  static constexpr T narrow(double value) { return static_cast<T>(value); }
  static constexpr double square(double value) { return value * value; }
  static HWY_INLINE V all(T value) { return hn::Set(D(), value); }

  // Only some processors can fuse the two roundings, so results never do: they are the same on all.
  static HWY_INLINE V mul_add(V a, V b, V c) {
    if constexpr (kExact) return hn::Add(hn::Mul(a, b), c);
    return hn::MulAdd(a, b, c);
  }

  // 2^x for x ≤ 0. Highway's own fuses where it can, and is slower than a bound needs to be. Taylor's series
  // on the fraction errs by under 2^-18 in float32 and 2^-52 in double.
  static HWY_INLINE V exp2(V x) {
    constexpr std::size_t kTerms = kExact ? 14 : 6;
    static constexpr auto kSeries = [] {
      std::array<double, kTerms> series{1};
      for (std::size_t i = 1; i < kTerms; ++i)
        series[i] = series[i - 1] * std::numbers::ln2 / static_cast<double>(i);
      return series;
    }();
    // Adding this rounds to a whole number and leaves it, biased as an exponent is, in the lowest bits.
    constexpr int kBias = std::numeric_limits<T>::max_exponent - 1;
    constexpr int kMantissaBits = std::numeric_limits<T>::digits - 1;
    const V rounder = all(narrow(static_cast<double>(3ULL << (kMantissaBits - 1)) + kBias));

    x = hn::Max(x, all(kExact ? -1000 : -100));
    const V shifted = hn::Add(x, rounder);
    const V fraction = hn::Sub(x, hn::Sub(shifted, rounder));
    const V fraction2 = hn::Mul(fraction, fraction);
    V sum = hn::Zero(D());
    HWY_UNROLL(8)
    for (std::size_t i = kTerms; i > 0; i -= 2) {
      const V pair = mul_add(fraction, all(narrow(kSeries[i - 1])), all(narrow(kSeries[i - 2])));
      sum = i == kTerms ? pair : mul_add(sum, fraction2, pair);
    }
    const auto power = hn::ShiftLeft<kMantissaBits>(hn::BitCast(hn::RebindToUnsigned<D>(), shifted));
    return hn::Mul(sum, hn::BitCast(D(), power));
  }

  const stats::Formula& formula_;
  std::array<T, 5> weights_;
  T per_km_;
  T halvings_per_km2_;
  T halvings_per_hour_;
};

}  // namespace cerca::index::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
