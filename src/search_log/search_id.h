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
  // With its last 24 bits made a signature of the rest. The id then shows by itself that it was vouched for.
  SearchId sealed(std::string_view secret) const;
  bool is_sealed(std::string_view secret) const { return sealed(secret).serial == serial; }
  static std::optional<SearchId> parse(std::string_view text);
  // The same, but throws, naming the field search_id.
  static SearchId require(std::string_view text);
};

// Callers write times to the second, and their clocks are not ours.
inline constexpr std::chrono::seconds kClockSlack(5);

// What is about a search is as old as that search, however late it is sent.
inline Time dated_by(std::string_view search_id, Time sent_at) {
  const std::optional<SearchId> id = SearchId::parse(search_id);
  return id ? std::min(id->time, sent_at) : sent_at;
}

}  // namespace cerca::search_log
