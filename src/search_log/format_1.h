#pragma once

#include "cerca/log.h"
#include "codec/reader.h"

// The log's records in format 1, which had no tags: the order of the values is the format.
namespace cerca::search_log {

inline void read_format_1(codec::Reader& in, SearchRequest& r, Impression& i) {
  constexpr std::size_t kFeatures = 15;
  in(r.category, r.subcategory, r.text, r.radius_km, r.widen, r.sort, r.at, r.strict, r.min_rating,
     r.min_price, r.max_price, r.tags, r.available, r.exclude, r.user_id, r.neighborhood);
  in(i.serial, i.time, i.cell, i.config_version, i.model, i.experiment, i.variant, i.category, i.subcategory,
     i.radius_km, i.notice, i.first_position);
  i.shown.resize(in.count());
  i.feature_values.resize(i.shown.size() * kFeatures);
  for (float* feature = i.feature_values.data(); ShownResult& s : i.shown) {
    in(s.provider_id, s.by_rival, s.explored, s.score, s.model_score, s.idle_hours, s.distance_signal,
       s.reputation_signal);
    for (std::size_t count = 0; count < kFeatures; ++count) in(*feature++);
  }
}

inline void read_format_1(codec::Reader& in, Event& e) {
  in(e.type, e.provider_id, e.search_id, e.user_id, e.at, e.category, e.stars);
}

}  // namespace cerca::search_log
