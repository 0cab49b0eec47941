#pragma once

#include <set>

#include "twin.h"

// Declared fields, filters and facets by brute force. No value is ever parsed here: each comes with what it
// should be read as under each type.
namespace cerca::test {

struct FieldValues {
  std::optional<double> number;
  std::set<std::string> names;
};

struct TwinField {
  std::string name;
  std::string type;  // As the configuration writes it, or "id".
  std::function<FieldValues(const Provider&, const Listing&)> values_of;
};

struct TwinTerm {
  std::string text;
  Condition holds;
  std::set<std::string> fields;
};

class RandomFields {
 public:
  explicit RandomFields(std::uint64_t seed) : random_(seed) {}

  void add_attributes(Provider& provider);
  // Declares the attributes anew, as any types, and returns the patch.
  std::string redeclare();

  // Those of the schema's table, and the declared ones.
  const std::vector<TwinField>& all() const { return fields_; }
  const TwinField& any() { return fields_[below(fields_.size())]; }

  // A term that can stand between two ANDs, about values that some providers have. `now` is the search's
  // time.
  TwinTerm term(const Providers& providers, Time now, int depth);

 private:
  struct Sample {
    std::string json;
    std::map<std::string, FieldValues> as;  // By type.
  };

  std::size_t below(std::size_t count) { return random_() % count; }
  Sample sample(std::size_t kind);
  TwinTerm comparison(const Providers& providers, Time now);

  std::mt19937_64 random_;
  std::map<std::string, std::vector<Sample>> samples_;  // By a provider's attributes, and then by key.
  std::vector<TwinField> fields_;
};

}  // namespace cerca::test
