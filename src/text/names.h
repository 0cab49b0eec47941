#pragma once

#include <array>
#include <string>
#include <string_view>

#include "cerca/error.h"
#include "text/fold.h"

namespace cerca::text {

// The names that users see for the values of an enumeration, in the enumeration's order.
template <class Enum, std::size_t kCount>
struct Names {
  std::array<std::string_view, kCount> names;

  std::string_view operator[](Enum value) const { return names[static_cast<std::size_t>(value)]; }

  Enum parse(std::string_view name, const std::string& field) const {
    for (std::size_t i = 0; i < kCount; ++i) {
      if (names[i] == name) return static_cast<Enum>(i);
    }
    if (const std::string folded = fold(name); folded != name) return parse(folded, field);
    throw Error("not_a_choice", {{"field", field}, {"choices", joined(names)}, {"value", name}});
  }
};

}  // namespace cerca::text
