#pragma once

#include <string_view>
#include <vector>

#include "cerca/search.h"
#include "codec/bytes.h"
#include "geo/cells.h"
#include "schema/search_fields.h"

// What the log keeps of a search. Each `fields` function is a stored format.
namespace cerca {

// All of a request that decides its list, but for the user's place.
void fields(auto& io, codec::Is<SearchRequest> auto& r) {
  schema::for_each_deciding_field(r,
                                  [&](int /*tag*/, std::string_view /*name*/, auto& member) { io(member); });
}

namespace search {

// The resolution of the user's cell in the log, and of the feature `ring`.
inline constexpr int kLogResolution = 7;

struct Shown {
  std::string_view provider_id;
  bool by_rival = false;  // In an interleaved page, placed by the second variant.
  bool explored = false;
  float score = 0;        // The formula's.
  float model_score = 0;  // NaN unless a model chose its place.
  float idle_hours = 0;   // NaN if never active.
  float distance_signal = 0;
  float reputation_signal = 0;
  Features features{};
};

void fields(auto& io, codec::Is<Shown> auto& s) {
  io(s.provider_id, s.by_rival, s.explored, s.score, s.model_score, s.idle_hours, s.distance_signal,
     s.reputation_signal, s.features);
}

// One page as it was served. Its texts point into the index or the log batch that it came from.
struct Impression {
  std::uint64_t serial = 0;  // With `time`, the search's id.
  Time time;
  geo::Cell cell{};
  std::int64_t config_version = 0;
  std::int64_t model = 0;
  std::string_view experiment;  // Empty if it counts in none.
  std::uint8_t variant = 0;
  std::string_view category;  // As asked for, or as understood.
  std::string_view subcategory;
  double radius_km = 0;
  std::optional<Notice::Code> notice;
  std::uint32_t first_position = 1;
  std::vector<Shown> shown;
};

void fields(auto& io, codec::Is<Impression> auto& i) {
  io(i.serial, i.time, i.cell, i.config_version, i.model, i.experiment, i.variant, i.category, i.subcategory,
     i.radius_km, i.notice, i.first_position, i.shown);
}

}  // namespace search
}  // namespace cerca
