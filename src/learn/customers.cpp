#include "learn/customers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "stats/distributions.h"
#include "text/hash.h"

namespace cerca::learn {
namespace {

// Standard normal.
double bent_of(std::string_view id, std::string_view trait) {
  return stats::normal_quantile(trait_of(id, trait));
}

// What a customer sees of a result, each about 0 for a usual one.
struct Looks {
  explicit Looks(const SearchResult& result)
      : x(result.explanation->features), more(result.explanation->more_features) {}

  double known(std::size_t feature, double otherwise) const {
    return std::isnan(x[feature]) ? otherwise : x[feature];
  }
  double field(std::string_view feature) const {
    const auto found = std::ranges::find(more, feature, &NamedFeature::name);
    return found != more.end() ? found->value : 0;
  }

  const Features& x;
  const std::vector<NamedFeature>& more;
  double km = x[feature_position("distance_km")];
  double hour = x[feature_position("hour")];
  double ratings = x[feature_position("rating_count")];
  double is_neighbor = known(feature_position("same_neighborhood"), 0);
  double dearness = std::log(known(feature_position("price_ratio"), 1));
  double slowness = std::log((known(feature_position("response_minutes"), 40) + 1) / 20);
  double reliability = known(feature_position("completion_rate"), 0.85) - 0.9;
  double stars = x[feature_position("bayes")] - 4.2;
  double common = -0.9 + 2 * (x[feature_position("category_fit")] - 1) +
                  0.6 * (x[feature_position("availability")] - 1) + 0.4 * x[feature_position("activity")];
};

}  // namespace

std::string_view fields_of_simulated_providers() {
  return R"({"fields": {"verified": {"type": "boolean", "learn": true}, "years": {"type": "number", "learn": true},
                        "payments": {"type": "keyword", "learn": true}},
             "privacy": {"public_attributes": ["verified", "years", "payments"]}})";
}

std::string attributes_of_simulated_provider(std::string_view id) {
  std::string payments = R"("efectivo")";
  for (const auto& [method, share] : {std::pair{"nequi", 0.55}, {"daviplata", 0.3}, {"tarjeta", 0.2}}) {
    if (trait_of(id, method) < share) payments += fmt::format(R"(,"{}")", method);
  }
  return fmt::format(R"({{"verified":{},"years":{},"payments":[{}]}})", trait_of(id, "verified") < 0.4,
                     std::min(40L, std::lround(6 * std::exp(0.8 * bent_of(id, "years")))), payments);
}

double trait_of(std::string_view id, std::string_view trait) {
  return (static_cast<double>(text::stable_hash(id, text::stable_hash(trait)) >> 12) + 0.5) * 0x1p-52;
}

std::optional<double> Customer::satisfaction_with(std::string_view provider_id) const {
  if (!comes_back(taste)) return std::nullopt;
  return 4 + 0.3 * bent_of(provider_id, "quality") + bent_of(provider_id, id);
}

double Customer::utility(const SearchResult& result) const {
  const Looks it(result);
  const bool was_hired = result.hired_before || hired.contains({std::string(id), result.id});
  switch (taste) {
    case Taste::thrifty:
      return it.common - 3 * it.dearness - 0.7 * it.slowness + 0.5 * it.stars - 0.1 * it.km - 0.4;
    case Taste::careful:
      return it.common + 9 * it.reliability + 1.2 * it.stars - 0.8 * it.slowness - 0.1 * it.km;
    // By day they compare prices; out of hours they want whoever answers.
    case Taste::interacting:
      return it.common + (it.hour >= 8 && it.hour < 18 ? -4 * it.dearness - 0.5 : -1.4 * it.slowness) +
             4 * it.reliability + 0.5 * it.stars - 0.1 * it.km;
    case Taste::neighborly:
      return it.common + 1.5 * it.is_neighbor + (it.slowness < -0.5 ? 1.8 : 0) +
             (it.reliability > 0.03 ? 1.2 : 0) - 1.5 * std::max(0.0, it.dearness) - 1.6;
    // They pay more only for a long record, and will not wait.
    case Taste::exacting:
      return it.common + 0.5 * std::log1p(it.ratings) - (it.ratings < 20 ? 3 : 1) * it.dearness -
             1.2 * std::max(0.0, it.slowness + 0.5) + 6 * it.reliability - 1;
    // Each has a taste in price. They notice a quality that no field shows, and go back to whoever pleased
    // them.
    case Taste::returning: {
      const double fields = 0.7 * it.field("fields.verified") +
                            0.28 * std::log((1 + it.field("fields.years")) / 7) +
                            0.35 * it.field("fields.payments=nequi");
      const double loyalty = !was_hired ? 0 : *satisfaction_with(result.id) >= 3.5 ? 2.5 : -2;
      return it.common - 1.9 + (4 * it.reliability + 0.5 * it.stars - 0.7 * it.slowness - 0.1 * it.km) / 3 +
             (1.5 * bent_of(id, "price") - 0.5) * it.dearness + fields +
             0.75 * bent_of(result.id, "quality") + loyalty;
    }
    // Each has a budget, and is put off only above it. Half trust a badge and half a long career. The quality
    // that no field shows puts them off more than it draws them, and only a delight makes them loyal.
    case Taste::seasoned: {
      const double quality = bent_of(result.id, "quality");
      const double trust = trait_of(id, "trust") < 0.5      ? 1.2 * it.field("fields.verified")
                           : it.field("fields.years") >= 10 ? 1.2
                                                            : 0;
      const double memory = was_hired ? 1.5 * (*satisfaction_with(result.id) - 3.6) : 0;
      return it.common - 1 + 0.8 * it.is_neighbor + 0.6 * it.stars - 0.3 * it.slowness -
             4 * std::max(0.0, it.dearness - 0.3 * bent_of(id, "budget")) + trust +
             (quality < 0 ? 1.2 : 0.5) * quality + memory;
    }
    case Taste::formula: return 9 * (result.score - 0.85);
    default: return -0.5;
  }
}

}  // namespace cerca::learn
