#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "cerca/write.h"
#include "schema/value_reader.h"

namespace cerca::google {

// Which of a document's fields is which of a provider's. Nothing else of a document is kept.
class Mapping {
 public:
  // Where a field comes from: a dotted path, and perhaps a test that makes its value true or false.
  struct Source {
    std::string path;
    std::vector<std::string> folded_values;  // Empty if there is no test.
    bool is_negated = false;
  };
  using Sources = std::map<std::string, Source, std::less<>>;

  // Each rule is FIELD=PATH, FIELD=PATH==A|B or FIELD=PATH!=A|B; FIELD= leaves the field out. A field with no
  // rule has its own name. Throws, naming the rule.
  explicit Mapping(std::span<const std::string> rules = {});

  // The same for mappings that read alike.
  std::string text() const;
  // Whether any path starts at this field of a document.
  bool reads(std::string_view name) const;
  // The same, but it also reads each declared field that has no rule, under its own name. They must outlive
  // it.
  Mapping with(std::span<const schema::Field> declared) const;

  // Without an id. Throws, naming the field.
  ProviderUpdate read(std::string_view json, const schema::ValueReader& values) const;
  // Even if the rest of the document is bad.
  bool says_inactive(std::string_view json, const schema::ValueReader& values) const;
  // Adds where the field at fault comes from.
  Error with_path(const Error& error) const;

 private:
  Sources sources_;
  std::vector<std::string> left_out_;
  std::span<const schema::Field> declared_;
};

}  // namespace cerca::google
