#pragma once

#include <optional>
#include <string>

#include "search/impression.h"

namespace cerca::engine {

// What a search's id is made of.
struct SearchId {
  Time time;
  std::uint64_t serial;

  std::string text() const;
  static std::optional<SearchId> parse(std::string_view text);
  // The same, but throws, naming the field search_id.
  static SearchId require(std::string_view text);
};

inline std::string id_of(const search::Impression& impression) {
  return SearchId{impression.time, impression.serial}.text();
}

}  // namespace cerca::engine
