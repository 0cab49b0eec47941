#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cerca/features.h"

namespace cerca::search {

struct GroupSet {
  static GroupSet every() { return {~0U}; }
  void add(FeatureGroup group) { bits |= 1U << static_cast<int>(group); }
  bool has(FeatureGroup group) const { return (bits >> static_cast<int>(group) & 1) != 0; }

  unsigned bits = 0;
};

// A model's inputs, with their names taken apart. One that cerca lacks, as a newer release's model may have,
// is always missing.
struct ModelInputs {
  explicit ModelInputs(std::span<const std::string> names);

  struct OfTable {
    std::size_t input;
    std::size_t row;
  };
  struct OfField {
    std::size_t input;
    std::string field;
    std::optional<std::string> keyword;
  };

  std::size_t count;
  GroupSet groups;
  std::vector<OfTable> of_table;
  std::vector<OfField> of_fields;
};

// "fields.years", or with a folded keyword, "fields.payments=nequi".
std::string name_of_field_feature(std::string_view field, std::optional<std::string_view> keyword = {});

}  // namespace cerca::search
