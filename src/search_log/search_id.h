#pragma once

#include <optional>
#include <string>

#include "cerca/provider.h"

namespace cerca::search_log {

// What a search's id is made of.
struct SearchId {
  Time time;
  std::uint64_t serial;

  std::string text() const;
  static std::optional<SearchId> parse(std::string_view text);
  // The same, but throws, naming the field search_id.
  static SearchId require(std::string_view text);
};

}  // namespace cerca::search_log
